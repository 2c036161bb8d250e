package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.FirstField;
import dev.apus.internal.model.table.Pairing;
import dev.apus.internal.model.table.Partner;
import dev.apus.internal.model.table.Reference;
import dev.apus.internal.model.table.ReferenceIndex;
import dev.apus.internal.model.table.ReferenceJoin;
import dev.apus.internal.model.table.ValueEquality;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows refer to those of another. It comes from {@link Table#join(Table, Function)}.
 * A foreign key may change, be absent, or name a row that comes later.
 */
public final class ForeignKeyJoin<K, A, B> {
  private final Table<K, A> left;

  /** The type of its keys is of no use to the caller. */
  private final Table<Object, B> right;

  private final Function<? super A, ? extends @Nullable Object> foreignKey;

  <F> ForeignKeyJoin(
      Table<K, A> left, Table<F, B> right, Function<? super A, ? extends @Nullable F> foreignKey) {
    this.left = left;
    this.right = Unchecked.cast(right);
    this.foreignKey = foreignKey;
  }

  /** A row for each row whose partner exists. */
  public <O> Table<K, O> inner(String name, Codec<O> codec, BiFunction<A, B, O> function) {
    return table(name, codec, Pairing.inner(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> Table<K, O> inner(String name, Class<O> type, BiFunction<A, B, O> function) {
    return inner(name, Codec.of(type), function);
  }

  /** A row for each row, with its partner if there is one. */
  public <O> Table<K, O> leftOuter(
      String name, Codec<O> codec, BiFunction<A, Optional<B>, O> function) {
    return table(name, codec, Pairing.left(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> Table<K, O> leftOuter(
      String name, Class<O> type, BiFunction<A, Optional<B>, O> function) {
    return leftOuter(name, Codec.of(type), function);
  }

  private <O> Table<K, O> table(String name, Codec<O> codec, Pairing<A, B, O> pairing) {
    String meaning = left.describing(pairing.kind()) + " to " + right.name();
    Codec<Object> foreignKeys = right.keys();
    DataStream<Reference<Object, K>> references =
        left.eachChange(
            name + ".references",
            Reference.codec(foreignKeys, left.keys()),
            () -> new Reference.Finder<>(foreignKey, new ValueEquality<>(foreignKeys)));
    TableStep<Object> index =
        new TableStep<>(left.pipeline(), name + ".index", foreignKeys, meaning)
            .following(
                List.of(
                    references.keyBy(new FirstField<>(Reference::foreignKey), foreignKeys),
                    right.keyedChanges()));
    DataStream<Partner<K, Object, B>> partners =
        index.emitting(
            Partner.codec(left.keys(), foreignKeys, right.codec()),
            (context, out) -> new ReferenceIndex<>(context, left.keys(), right.codec(), out));
    return new TableStep<>(left.pipeline(), name, left.keys(), meaning)
        .following(
            List.of(
                left.keyedChanges(), partners.keyBy(new FirstField<>(Partner::key), left.keys())))
        .after(index)
        .owning(
            codec,
            (context, out) ->
                new ReferenceJoin<>(
                    context, left.codec(), foreignKey, foreignKeys, right.codec(), pairing, out));
  }
}
