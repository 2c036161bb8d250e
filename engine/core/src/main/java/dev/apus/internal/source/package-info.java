/** Reading an ordered source: partitions, readers, pace and event time. */
@NullMarked
package dev.apus.internal.source;

import org.jspecify.annotations.NullMarked;
