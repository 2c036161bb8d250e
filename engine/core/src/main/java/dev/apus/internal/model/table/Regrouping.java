package dev.apus.internal.model.table;

import static java.util.Objects.requireNonNull;

import dev.apus.Change;
import dev.apus.codec.Codec;
import dev.apus.function.Output;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns the change of a row into those of its groups: one if it stays in its group, and otherwise
 * one that takes it out of the old and one that adds it to the new.
 *
 * @param <X> as much of a row as the groups need
 */
public final class Regrouping<K, V, G, X>
    implements BiConsumer<Change<K, V>, Output<Change<G, X>>> {
  private final Function<? super V, ? extends G> groupOf;
  private final BiFunction<K, V, X> memberOf;
  private final ValueEquality<G> groups;
  private final ValueEquality<X> members;

  public Regrouping(
      Function<? super V, ? extends G> groupOf,
      Codec<G> groups,
      BiFunction<K, V, X> memberOf,
      Codec<X> members) {
    this.groupOf = groupOf;
    this.memberOf = memberOf;
    this.groups = new ValueEquality<>(groups);
    this.members = new ValueEquality<>(members);
  }

  @Override
  public void accept(Change<K, V> change, Output<Change<G, X>> out) {
    G from = groupOf(change.before());
    G to = groupOf(change.after());
    X before = memberOf(change.key(), change.before());
    X after = memberOf(change.key(), change.after());
    if (to != null && groups.areSame(from, to)) {
      if (!members.areSame(before, after)) {
        out.emit(new Change<>(to, Optional.ofNullable(before), Optional.ofNullable(after)));
      }
      return;
    }
    if (from != null) {
      out.emit(new Change<>(from, Optional.ofNullable(before), Optional.empty()));
    }
    if (to != null) {
      out.emit(new Change<>(to, Optional.empty(), Optional.ofNullable(after)));
    }
  }

  private @Nullable G groupOf(Optional<V> row) {
    return row.isEmpty()
        ? null
        : requireNonNull(
            groupOf.apply(row.get()),
            "A row's key or group is null. Have the function give a stand-in for such rows, such as an empty text");
  }

  private @Nullable X memberOf(K key, Optional<V> row) {
    return row.isEmpty()
        ? null
        : requireNonNull(
            memberOf.apply(key, row.get()),
            "A row's value is null. Have the function give a stand-in for such rows, or filter them out in a new job");
  }
}
