package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.logical.Expr.Ref;

/** One term of an {@code ORDER BY}. */
public record Ordering(Ref column, boolean isDescending, boolean nullsFirst) {}
