package dev.apus.internal.model.table;

import java.util.function.Function;

/** One of the values that rows are ranked by. */
public record SortField<T>(Function<? super T, ?> value, boolean isDescending) {}
