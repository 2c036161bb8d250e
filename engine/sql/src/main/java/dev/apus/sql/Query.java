package dev.apus.sql;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.sql.assembly.QueryDefinition;
import dev.apus.internal.sql.assembly.ResultTables;
import dev.apus.internal.sql.binding.JavaType;
import dev.apus.internal.sql.binding.RecordMakers;
import dev.apus.internal.sql.code.RecordMaker;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.operator.RowOrder;
import dev.apus.internal.sql.physical.Explanation;
import dev.apus.internal.sql.physical.QueryPlan;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A query that has been planned. One of the methods that begin with {@code to} adds its steps to
 * the pipeline. A record's components take the columns of the same names, whatever the case and the
 * underscores, and a mismatch of names or types is refused at once.
 */
public final class Query {
  private final QueryDefinition definition;
  private final QueryPlan plan;
  private final RecordMakers makers;

  Query(QueryDefinition definition) {
    this.definition = definition;
    plan = definition.plan();
    makers = RecordMakers.of(definition.name(), plan);
  }

  public List<Column> columns() {
    return rowColumns().subList(0, plan.columns().size());
  }

  /** Whether rows of the result can be taken back. Otherwise it only grows. */
  public boolean isChanging() {
    return plan.result().layout().isWeighted();
  }

  /**
   * The query's {@code ORDER BY}. A row has what it sorts by after its columns, if not among them.
   */
  public Optional<Comparator<Row>> order() {
    return plan.order().stream()
        .<Comparator<Row>>map(
            by -> (a, b) -> RowOrder.compare(by, a.get(by.column()), b.get(by.column())))
        .reduce(Comparator::thenComparing);
  }

  /** Columns in which no two rows of the result agree, if the query shows that. */
  public Optional<List<String>> key() {
    return plan.key().map(key -> Lists.map(key, column -> plan.columns().get(column).name()));
  }

  /** The plan for people: each step, and whether its state grows without bound. */
  public String explain() {
    return Explanation.of(definition.name(), definition.plan());
  }

  /**
   * The rows of a result that only grows.
   *
   * @throws ApusException if it {@linkplain #isChanging changes}
   */
  public <T> DataStream<T> toStream(Class<T> record) {
    Codec<T> codec = Codec.of(record);
    return stream(codec, makers.maker(codec));
  }

  /** The changes of any result. */
  public <T> DataStream<Weighted<T>> toChanges(Class<T> record) {
    Codec<T> codec = Codec.of(record);
    return changes(codec, makers.maker(codec));
  }

  /**
   * The result as a table. Two rows with one key are an error.
   *
   * @param key the class of the one key column, or a record with a component for each
   * @param keyColumns may be left out if the key is a record
   */
  public <K, V> Table<K, V> toTable(Class<V> record, Class<K> key, String... keyColumns) {
    Codec<K> keys = Codec.of(key);
    Codec<V> codec = Codec.of(record);
    List<Integer> columns =
        keyColumns.length == 0 && key.isRecord()
            ? makers.columnsOf(keys)
            : indexesOf(List.of(keyColumns));
    // A mismatch is refused before any step is added. The plan for a key may have another layout.
    makers.only(columns).maker(keys);
    makers.maker(codec);
    ResultTables tables = new ResultTables(definition.assemble(columns));
    RecordMakers keyed = RecordMakers.of(definition.name(), definition.plan());
    return tables.byKey(keys, keyed.only(columns).maker(keys), codec, keyed.maker(codec));
  }

  /** As {@link #toStream}, for columns that are known only at run time. */
  public DataStream<Row> toRows() {
    return stream(Row.codec(rowColumns()), rowMaker());
  }

  /** As {@link #toChanges}, likewise. */
  public DataStream<Weighted<Row>> toRowChanges() {
    return changes(Row.codec(rowColumns()), rowMaker());
  }

  /** As {@link #toTable}, likewise. */
  public Table<Row, Row> toRowTable(List<String> keyColumns) {
    List<Integer> indexes = indexesOf(keyColumns);
    List<Column> key = Lists.map(indexes, columns()::get);
    return new ResultTables(definition.assemble(indexes))
        .byKey(Row.codec(key), makerOf(indexes), Row.codec(rowColumns()), rowMaker());
  }

  /** Any result as a table: each distinct row, and how often it occurs. */
  public Table<Row, Long> toRowCounts() {
    return new ResultTables(definition.assemble(List.of()))
        .counts(Row.codec(rowColumns()), rowMaker());
  }

  private <T> DataStream<T> stream(Codec<T> codec, RecordMaker maker) {
    if (isChanging()) {
      throw new ApusException(
          "The rows of query '%s' can change, so they are no stream. Take them with toTable or toChanges."
              .formatted(definition.name()));
    }
    return definition.assemble(List.of()).results(codec, maker);
  }

  private <T> DataStream<Weighted<T>> changes(Codec<T> codec, RecordMaker maker) {
    return definition
        .assemble(List.of())
        .results(Weighted.codec(codec), row -> new Weighted<>(maker.make(row), row.weight));
  }

  private List<Integer> indexesOf(List<String> keyColumns) {
    if (keyColumns.isEmpty()) {
      throw new ApusException(
          "A table of query '%s' needs a key. Name its columns.".formatted(definition.name()));
    }
    return Lists.map(keyColumns, name -> makers.indexOf(List.of(name)));
  }

  private List<Column> rowColumns() {
    RowLayout layout = plan.result().layout();
    return IntStream.range(0, layout.size())
        .mapToObj(
            i ->
                new Column(
                    i < plan.columns().size() ? plan.columns().get(i).path() : List.of("_order"),
                    JavaType.of(layout.slot(i).type()).javaClass()))
        .toList();
  }

  private RecordMaker rowMaker() {
    return makerOf(IntStream.range(0, rowColumns().size()).boxed().toList());
  }

  private RecordMaker makerOf(List<Integer> columns) {
    List<Column> all = rowColumns();
    List<JavaType> types = Lists.map(columns, column -> all.get(column).javaType());
    return row -> {
      @Nullable Object[] values = new Object[columns.size()];
      Arrays.setAll(values, i -> types.get(i).fromSql(row.get(columns.get(i))));
      return new Row(values);
    };
  }
}
