package dev.apus;

import dev.apus.internal.model.table.SortField;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The order of a ranking: one or more values of each row, each in its natural order or against it.
 * It is immutable.
 *
 * <pre>{@code
 * SortOrder.descending(Player::score).thenAscending(Player::joined)
 * }</pre>
 *
 * <p>A value may be a number, text, a boolean, a time or a UUID, or an {@code Optional}, a {@code
 * List} or a record of those, which goes by its parts. What is null or absent is least. An enum is
 * refused, since its order changes when a constant is put in. Sort by a number that each constant
 * keeps.
 */
public final class SortOrder<T> {
  final List<SortField<T>> fields;

  private SortOrder(List<SortField<T>> fields) {
    this.fields = fields;
  }

  /** The least first. */
  public static <T> SortOrder<T> ascending(Function<? super T, ?> value) {
    return new SortOrder<T>(List.of()).thenAscending(value);
  }

  /** The greatest first. */
  public static <T> SortOrder<T> descending(Function<? super T, ?> value) {
    return new SortOrder<T>(List.of()).thenDescending(value);
  }

  /** Decides between rows that are level so far. */
  public SortOrder<T> thenAscending(Function<? super T, ?> value) {
    return then(new SortField<>(value, /* isDescending= */ false));
  }

  /** As {@link #thenAscending}, with the greatest first. */
  public SortOrder<T> thenDescending(Function<? super T, ?> value) {
    return then(new SortField<>(value, /* isDescending= */ true));
  }

  @Override
  public String toString() {
    return fields.stream()
        .map(field -> field.isDescending() ? "descending" : "ascending")
        .collect(Collectors.joining(", "));
  }

  private SortOrder<T> then(SortField<T> field) {
    return new SortOrder<>(Stream.concat(fields.stream(), Stream.of(field)).toList());
  }
}
