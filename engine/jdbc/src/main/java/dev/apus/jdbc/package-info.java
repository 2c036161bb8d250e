/** SQL databases as an exactly-once sink. */
@NullMarked
package dev.apus.jdbc;

import org.jspecify.annotations.NullMarked;
