/** Chooses the operators for a relation. */
@NullMarked
package dev.apus.internal.sql.lowering;

import org.jspecify.annotations.NullMarked;
