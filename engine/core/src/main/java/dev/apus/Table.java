package dev.apus;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.function.KeyFunction;
import dev.apus.function.Output;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.internal.model.graph.FirstField;
import dev.apus.internal.model.graph.KeyCodecs;
import dev.apus.internal.model.graph.MirroredTable;
import dev.apus.internal.model.graph.StatelessHandlers;
import dev.apus.internal.model.table.RowMapping;
import dev.apus.internal.model.table.TableRows;
import dev.apus.internal.model.table.ValueEquality;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rows that change and go, one for each key. It comes from {@link KeyedStream#toTable}, or from
 * another table.
 *
 * <pre>{@code
 * Table<String, Order> orders = events.keyBy(Order::id).toTable("orders", Order::cancelled);
 * Table<String, Long> spent = orders.groupBy(Order::customer).sum("spent", Order::cents);
 * }</pre>
 *
 * <p>Once its input has settled, a table is what a batch query over that input would give. Its
 * steps are Swift, and its functions are also applied to the rows that are taken back. So they must
 * be deterministic, and must give the same for a stored row as long as the job lives.
 */
public final class Table<K, V> {
  final TableRows<K, V> rows;
  private final String name;
  private final Codec<V> codec;
  private final DataStream<Change<K, V>> changes;
  private final List<StepBuilder> steps;

  Table(
      String name,
      Codec<V> codec,
      DataStream<Change<K, V>> changes,
      TableRows<K, V> rows,
      List<StepBuilder> steps) {
    this.name = name;
    this.codec = codec;
    this.changes = new DataStream<>(changes.pipeline, changes.codec, changes.feeds);
    this.rows = rows;
    this.steps = List.copyOf(steps);
    changes.pipeline.handles.tables.put(name, this);
  }

  /** That of the step which makes it. */
  public String name() {
    return name;
  }

  public Codec<K> keys() {
    return rows.keys();
  }

  /** The codec of its rows. */
  public Codec<V> codec() {
    return codec;
  }

  /** The rows that pass a test. One that stops passing is deleted. Nothing is stored. */
  public Table<K, V> filter(String name, Predicate<? super V> keep) {
    return derived(
        name, "filter", codec, (key, row) -> keep.test(row) ? Optional.of(row) : Optional.empty());
  }

  /** Another row for each key, made from the key and its row. Nothing is stored. */
  public <O> Table<K, O> map(
      String name, Codec<O> codec, BiFunction<? super K, ? super V, ? extends O> function) {
    return derived(
        name,
        "map",
        codec,
        (key, row) ->
            Optional.of(requireNonNull(function.apply(key, row), "A map's result is null")));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> Table<K, O> map(
      String name, Class<O> type, BiFunction<? super K, ? super V, ? extends O> function) {
    return map(name, Codec.of(type), function);
  }

  /**
   * The same rows under another key. Of several that have one key, the table shows the row whose
   * old key is least.
   */
  public <J> Table<J, V> keyBy(String name, KeyFunction<? super V, ? extends J> key) {
    return keyBy(name, key, KeyCodecs.<J>of(key));
  }

  /** The same, for keys that need a codec. */
  public <J> Table<J, V> keyBy(String name, Function<? super V, ? extends J> key, Codec<J> keys) {
    return groupBy(key, keys).firstOfEach(name);
  }

  /** Puts each row in a group, to aggregate or rank them. A row moves when its group changes. */
  public <G> GroupedTable<G, K, V> groupBy(KeyFunction<? super V, ? extends G> group) {
    return groupBy(group, KeyCodecs.<G>of(group));
  }

  /** The same, for groups that need a codec. */
  public <G> GroupedTable<G, K, V> groupBy(
      Function<? super V, ? extends G> group, Codec<G> groups) {
    return new GroupedTable<>(this, group, groups);
  }

  /** Puts all rows in one group, whose key is empty. One subtask does the work. */
  public GroupedTable<String, K, V> groupAll() {
    return groupBy(row -> "", Codec.STRING);
  }

  /** A join by key: the rows that the two tables have under one key are partners. */
  public <B> TableJoin<K, V, B> join(Table<K, B> other) {
    return new TableJoin<>(this, other);
  }

  /**
   * A join by foreign key: each row's partner is the row of the other table that it refers to. The
   * result has this table's keys.
   *
   * @param foreignKey gives null for a row that refers to nothing
   */
  public <F, B> ForeignKeyJoin<K, V, B> join(
      Table<F, B> other, Function<? super V, ? extends @Nullable F> foreignKey) {
    return new ForeignKeyJoin<>(this, other, foreignKey);
  }

  /**
   * The table's changes. Those of one key are in order, and each begins where the last one ended.
   * Under load, several changes of a key may come as one, or as none if they cancel out.
   */
  public DataStream<Change<K, V>> changes() {
    return changes;
  }

  /**
   * Keeps a copy of the table elsewhere, through a sink that upserts and deletes. After a {@link
   * Restore} the copy is {@linkplain Sink#clear cleared}, and written anew.
   */
  public SinkStep mirror(String name, Sink<? super Change<K, V>, ?> sink) {
    SinkStep mirror = changes.sink(name, sink);
    mirror.step.followTable();
    pipeline().graph.pinMeaning(name, describing(MirroredTable.OPERATION));
    pipeline()
        .graph
        .mirror(name, new MirroredTable(rows.step(), rows.state().name(), this::insertion));
    return mirror;
  }

  /** The table as a running job has it, to query, scan and watch. */
  public TableView<K, V> in(Job job) {
    return new TableView<>(job, rows, codec);
  }

  /** See {@link Computation#parallelism}. */
  public Table<K, V> parallelism(int subtasks) {
    steps.forEach(step -> step.parallelism(subtasks));
    return this;
  }

  /** See {@link SwiftMap#version}. */
  public Table<K, V> version(int version) {
    steps.forEach(step -> step.version(version));
    return this;
  }

  Pipeline pipeline() {
    return changes.pipeline;
  }

  KeyedStream<K, Change<K, V>> keyedChanges() {
    return changes.keyBy(new FirstField<>(Change::key), keys());
  }

  /** What a step that reads this table is, for its pin. */
  String describing(String operation) {
    return operation + " of " + name;
  }

  /** A step without state, whose function each subtask makes for itself. */
  <O> StepStream<O> eachChange(
      String name, Codec<O> results, Supplier<BiConsumer<Change<K, V>, Output<O>>> function) {
    return changes.swift(
        name, results, (context, out) -> StatelessHandlers.flatMapping(function.get(), out));
  }

  private Optional<Change<K, V>> insertion(byte[] keyBytes, Object stored) {
    K key = keys().fromBytes(keyBytes);
    return rows.derive()
        .apply(key, stored)
        .map(row -> new Change<>(key, Optional.empty(), Optional.of(row)));
  }

  private <O> Table<K, O> derived(
      String name, String operation, Codec<O> results, BiFunction<K, V, Optional<O>> function) {
    StepStream<Change<K, O>> mapped =
        eachChange(
            name,
            Change.codec(keys(), results),
            () -> new RowMapping<>(function, new ValueEquality<>(results)));
    pipeline().graph.pinMeaning(name, describing(operation));
    return new Table<>(name, results, mapped, rows.then(function), List.of(mapped.step));
  }
}
