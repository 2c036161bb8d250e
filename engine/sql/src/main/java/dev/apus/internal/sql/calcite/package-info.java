/** The only code that knows Calcite. It parses and checks a query, and makes a relation of it. */
@NullMarked
package dev.apus.internal.sql.calcite;

import org.jspecify.annotations.NullMarked;
