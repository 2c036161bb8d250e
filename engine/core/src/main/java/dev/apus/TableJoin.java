package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.model.table.KeyJoin;
import dev.apus.internal.model.table.Pairing;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Two tables whose rows are partners if they have one key. It comes from {@link Table#join(Table)}.
 */
public final class TableJoin<K, A, B> {
  private final Table<K, A> left;
  private final Table<K, B> right;

  TableJoin(Table<K, A> left, Table<K, B> right) {
    this.left = left;
    this.right = right;
  }

  /** A row for each key that both tables have. */
  public <O> Table<K, O> inner(String name, Codec<O> codec, BiFunction<A, B, O> function) {
    return table(name, codec, Pairing.inner(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> Table<K, O> inner(String name, Class<O> type, BiFunction<A, B, O> function) {
    return inner(name, Codec.of(type), function);
  }

  /** A row for each key of the first table. */
  public <O> Table<K, O> leftOuter(
      String name, Codec<O> codec, BiFunction<A, Optional<B>, O> function) {
    return table(name, codec, Pairing.left(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> Table<K, O> leftOuter(
      String name, Class<O> type, BiFunction<A, Optional<B>, O> function) {
    return leftOuter(name, Codec.of(type), function);
  }

  /** A row for each key of either table. */
  public <O> Table<K, O> fullOuter(
      String name, Codec<O> codec, BiFunction<Optional<A>, Optional<B>, O> function) {
    return table(name, codec, Pairing.full(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> Table<K, O> fullOuter(
      String name, Class<O> type, BiFunction<Optional<A>, Optional<B>, O> function) {
    return fullOuter(name, Codec.of(type), function);
  }

  private <O> Table<K, O> table(String name, Codec<O> codec, Pairing<A, B, O> pairing) {
    String meaning = left.describing(pairing.kind()) + " and " + right.name();
    return new TableStep<>(left.pipeline(), name, left.keys(), meaning)
        .following(List.of(left.keyedChanges(), right.keyedChanges()))
        .owning(
            codec,
            (context, out) -> new KeyJoin<>(context, left.codec(), right.codec(), pairing, out));
  }
}
