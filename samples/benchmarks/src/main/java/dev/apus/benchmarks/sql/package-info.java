/** The cases in SQL. SQL.md has their method. */
@NullMarked
package dev.apus.benchmarks.sql;

import org.jspecify.annotations.NullMarked;
