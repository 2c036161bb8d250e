/** Moving a job's state into its next generation. */
@NullMarked
package dev.apus.internal.protocol.migration;

import org.jspecify.annotations.NullMarked;
