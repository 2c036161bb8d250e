/** A query as relational algebra, and the rewrites that make it fit to run. */
@NullMarked
package dev.apus.internal.sql.logical;

import org.jspecify.annotations.NullMarked;
