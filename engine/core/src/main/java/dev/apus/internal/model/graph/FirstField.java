package dev.apus.internal.model.graph;

import java.util.function.Function;

/** A key that is its record's first field, so that a flat record need not be made to get it. */
public record FirstField<T, K>(Function<T, K> accessor) implements Function<T, K> {
  @Override
  public K apply(T record) {
    return accessor.apply(record);
  }
}
