package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.KeyFunction;
import dev.apus.internal.model.graph.FirstField;
import dev.apus.internal.model.graph.KeyCodecs;
import dev.apus.internal.model.table.ExactSum;
import dev.apus.internal.model.table.FirstMember;
import dev.apus.internal.model.table.GroupAggregation;
import dev.apus.internal.model.table.GroupValues;
import dev.apus.internal.model.table.LatestRows;
import dev.apus.internal.model.table.Ranking;
import dev.apus.internal.model.table.Regrouping;
import dev.apus.internal.model.table.TopMembers;
import dev.apus.internal.model.table.TopRanks;
import dev.apus.internal.model.table.WideSum;
import dev.apus.state.SubtractingAggregator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * A table whose rows are in groups. An aggregate gives a table with a row for each group that has
 * any. A change costs one search at most, however large its group is.
 *
 * @param <G> the groups
 * @param <K> the keys of the rows
 */
public final class GroupedTable<G, K, V> {
  private static final SubtractingAggregator<Boolean, Long, Long> COUNT =
      SubtractingAggregator.of(
          () -> 0L, (rows, any) -> rows + 1, (rows, any) -> rows - 1, rows -> rows);

  private final Table<K, V> table;
  private final Function<? super V, ? extends G> groupOf;
  private final Codec<G> groups;

  GroupedTable(Table<K, V> table, Function<? super V, ? extends G> groupOf, Codec<G> groups) {
    this.table = table;
    this.groupOf = groupOf;
    this.groups = groups;
  }

  /** Each group's number of rows. */
  public Table<G, Long> count(String name) {
    return step(name, "count", Codec.BOOLEAN, (key, row) -> true)
        .owning(
            Codec.LONG, (context, out) -> new GroupAggregation<>(context, Codec.LONG, COUNT, out));
  }

  /**
   * Each group's sum. One that overflows fails the job, even if later changes would bring it back.
   */
  public Table<G, Long> sum(String name, ToLongFunction<? super V> value) {
    return step(name, "sum", Codec.LONG, (key, row) -> value.applyAsLong(row))
        .owning(
            Codec.LONG,
            (context, out) -> new GroupAggregation<>(context, WideSum.CODEC, WideSum.SUM, out));
  }

  /** The nearest double to each group's exact sum, which does not drift as rows come and go. */
  public Table<G, Double> sumDouble(String name, ToDoubleFunction<? super V> value) {
    return ofDoubles(name, "sum of doubles", value, ExactSum.SUM);
  }

  /** Each group's mean, as exact as {@link #sumDouble}. */
  public Table<G, Double> average(String name, ToDoubleFunction<? super V> value) {
    return ofDoubles(name, "average", value, ExactSum.AVERAGE);
  }

  /** Each group's least value, of a type that a {@link SortOrder} takes. All values are stored. */
  public <X> Table<G, X> min(String name, KeyFunction<? super V, ? extends X> value) {
    return min(name, value, KeyCodecs.<X>of(value));
  }

  /** The same, for values that need a codec. */
  public <X> Table<G, X> min(String name, Function<? super V, ? extends X> value, Codec<X> codec) {
    return ofValues(name, "min", value, codec, GroupValues.Result.MIN, codec);
  }

  /** As {@link #min}, for the greatest. */
  public <X> Table<G, X> max(String name, KeyFunction<? super V, ? extends X> value) {
    return max(name, value, KeyCodecs.<X>of(value));
  }

  /** The same, for values that need a codec. */
  public <X> Table<G, X> max(String name, Function<? super V, ? extends X> value, Codec<X> codec) {
    return ofValues(name, "max", value, codec, GroupValues.Result.MAX, codec);
  }

  /** Each group's number of different values. As keys do, they differ when their bytes do. */
  public <X> Table<G, Long> countDistinct(String name, KeyFunction<? super V, ? extends X> value) {
    return countDistinct(name, value, KeyCodecs.<X>of(value));
  }

  /** The same, for values that need a codec. */
  public <X> Table<G, Long> countDistinct(
      String name, Function<? super V, ? extends X> value, Codec<X> codec) {
    return ofValues(name, "distinct count", value, codec, GroupValues.Result.COUNT, Codec.LONG);
  }

  /** The result of each group's accumulator, to which rows are added and from which they go. */
  public <A, R> Table<G, R> aggregate(
      String name,
      Codec<A> accumulator,
      Codec<R> result,
      SubtractingAggregator<? super V, A, R> aggregator) {
    return step(name, "aggregate", table.codec(), (key, row) -> row)
        .owning(
            result,
            (context, out) ->
                new GroupAggregation<G, V, A, R>(context, accumulator, aggregator, out));
  }

  /** The same, with classes for {@linkplain Codec#of(Class) their codecs}. */
  public <A, R> Table<G, R> aggregate(
      String name,
      Class<A> accumulator,
      Class<R> result,
      SubtractingAggregator<? super V, A, R> aggregator) {
    return aggregate(name, Codec.of(accumulator), Codec.of(result), aggregator);
  }

  /**
   * The rows that are among the first so many of their group, under their own keys. Ties go by key,
   * in its natural order. All rows are stored, so that the next can enter when one leaves. A row
   * that moves from one group's top to another's may be seen to leave before it enters.
   */
  public Table<K, V> top(String name, int size, SortOrder<V> order) {
    Codec<V> rows = table.codec();
    TableStep<G> ranking = ranking(name, "top", size, order);
    DataStream<Change<K, KeyValue<G, V>>> members =
        ranking.emitting(
            Change.codec(table.keys(), KeyValue.codec(groups, rows)),
            (context, out) ->
                new Ranking<>(
                    context,
                    table.keys(),
                    rows,
                    size,
                    order.fields,
                    new TopMembers<>(table.keys(), rows, out)));
    return new TableStep<>(table.pipeline(), name, table.keys(), table.describing("top"))
        .following(List.of(members.keyBy(new FirstField<>(Change::key), table.keys())))
        .after(ranking)
        .owning(rows, (context, out) -> new FirstMember<>(context, groups, rows, out));
  }

  /** As {@link #top}, as a table that gives the key and the row at each rank of each group. */
  public Table<Rank<G>, KeyValue<K, V>> ranked(String name, int size, SortOrder<V> order) {
    Codec<Rank<G>> ranks = Rank.codec(groups);
    Codec<KeyValue<K, V>> rows = withKeys();
    TableStep<G> ranking = ranking(name, "ranks", size, order);
    KeyedStream<Rank<G>, KeyValue<Rank<G>, Optional<KeyValue<K, V>>>> upserts =
        ranking
            .emitting(
                KeyValue.codec(ranks, Codec.optionalOf(rows)),
                (context, out) ->
                    new Ranking<>(
                        context,
                        table.keys(),
                        table.codec(),
                        size,
                        order.fields,
                        new TopRanks<>(out)))
            .keyBy(KeyValue::key, ranks);
    return new TableStep<>(table.pipeline(), name, ranks, table.describing("ranks"))
        .following(List.of(upserts))
        .after(ranking)
        .owning(rows, (context, out) -> new LatestRows<>(out, upserts.key, KeyValue::value));
  }

  /** See {@link Table#keyBy}. */
  Table<G, V> firstOfEach(String name) {
    return step(name, "new key", withKeys(), KeyValue::new)
        .owning(
            table.codec(),
            (context, out) -> new FirstMember<>(context, table.keys(), table.codec(), out));
  }

  private TableStep<G> ranking(String name, String operation, int size, SortOrder<V> order) {
    if (size < 1) {
      throw new ApusException(
          "Step '%s' keeps the top %d rows. Give 1 or more.".formatted(name, size));
    }
    return step(
        name + ".ranking",
        "%s %d (%s)".formatted(operation, size, order),
        withKeys(),
        KeyValue::new);
  }

  private Table<G, Double> ofDoubles(
      String name,
      String operation,
      ToDoubleFunction<? super V> value,
      SubtractingAggregator<Double, ExactSum, Double> aggregator) {
    return step(name, operation, Codec.DOUBLE, (key, row) -> value.applyAsDouble(row))
        .owning(
            Codec.DOUBLE,
            (context, out) -> new GroupAggregation<>(context, ExactSum.CODEC, aggregator, out));
  }

  private <X, R> Table<G, R> ofValues(
      String name,
      String operation,
      Function<? super V, ? extends X> value,
      Codec<X> values,
      GroupValues.Result result,
      Codec<R> results) {
    if (!values.isDeterministic()) {
      throw new ApusException(
          "Step '%s' tells values of %s apart, whose codec may write equal values as different bytes. Use a string, or a record with Codec.ofRecord."
              .formatted(name, values.schema()));
    }
    return step(name, operation, values, (key, row) -> value.apply(row))
        .owning(results, (context, out) -> new GroupValues<>(context, values, result, out));
  }

  private Codec<KeyValue<K, V>> withKeys() {
    return KeyValue.codec(table.keys(), table.codec());
  }

  /** A step that is sent what it needs of each row, under the row's group. */
  private <X> TableStep<G> step(
      String name, String operation, Codec<X> members, BiFunction<K, V, X> memberOf) {
    DataStream<Change<G, X>> regrouped =
        table.eachChange(
            name + ".group",
            Change.codec(groups, members),
            () -> new Regrouping<>(groupOf, groups, memberOf, members));
    return new TableStep<>(table.pipeline(), name, groups, table.describing(operation))
        .following(List.of(regrouped.keyBy(new FirstField<>(Change::key), groups)));
  }
}
