/** Reading a source: partitions, readers, pace and event time. */
@NullMarked
package dev.apus.internal.execution.source;

import org.jspecify.annotations.NullMarked;
