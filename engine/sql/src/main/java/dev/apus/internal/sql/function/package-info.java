/** SQL's types, and the functions on their values. Stored plans name these functions. */
@NullMarked
package dev.apus.internal.sql.function;

import org.jspecify.annotations.NullMarked;
