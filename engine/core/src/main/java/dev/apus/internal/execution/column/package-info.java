/** The records of one unit of work, as columns. */
@NullMarked
package dev.apus.internal.execution.column;

import org.jspecify.annotations.NullMarked;
