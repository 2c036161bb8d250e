package dev.apus.sql.suites;

import static java.util.Objects.requireNonNull;

import dev.apus.sql.Column;
import dev.apus.sql.Row;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of TPC-H at scale 0.01, and its queries. */
final class Tpch {
  private static final double SCALE = 0.01;

  /** Comments are cut from this much text. The standard's 300 MB would take most of the test. */
  private static final int TEXT_BYTES = 1 << 20;

  private Tpch() {}

  static List<InputTable> tables() {
    Distributions words = Distributions.getDefaultDistributions();
    TextPool text = new TextPool(TEXT_BYTES, words);
    return List.of(
        table(TpchTable.REGION, new RegionGenerator(words, text), "r_regionkey"),
        table(TpchTable.NATION, new NationGenerator(words, text), "n_nationkey"),
        table(TpchTable.SUPPLIER, new SupplierGenerator(SCALE, 1, 1, words, text), "s_suppkey"),
        table(TpchTable.CUSTOMER, new CustomerGenerator(SCALE, 1, 1, words, text), "c_custkey"),
        table(TpchTable.PART, new PartGenerator(SCALE, 1, 1, words, text), "p_partkey"),
        table(
            TpchTable.PART_SUPPLIER,
            new PartSupplierGenerator(SCALE, 1, 1, text),
            "ps_partkey",
            "ps_suppkey"),
        table(TpchTable.ORDERS, new OrderGenerator(SCALE, 1, 1, words, text), "o_orderkey"),
        table(
            TpchTable.LINE_ITEM,
            new LineItemGenerator(SCALE, 1, 1, words, text),
            "l_orderkey",
            "l_linenumber"));
  }

  /** The generator's text of a query, with standard SQL for what is Trino's own. */
  static String query(int number) {
    return Resources.text("io/trino/tpch/queries/q" + number + ".sql")
        .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
        .replaceAll("decimal '([\\d.]+)'", "$1")
        .replaceAll("date\\(('[\\d-]+')\\)", "DATE $1")
        .replace(";", "");
  }

  /** At this scale no part has the brand and the container that query 17 asks for. */
  static String withAnAnswer(String query) {
    return query.replace("p_container = 'MED BOX'", "p_container LIKE 'MED%'");
  }

  /** Records that delete a tenth of the rows. */
  static List<Row> deletes(InputTable table, Random random) {
    List<Row> rows = new ArrayList<>(table.records());
    Collections.shuffle(rows, random);
    return rows.stream().limit(rows.size() / 10).map(Tpch::deleteOf).toList();
  }

  private static Row deleteOf(Row row) {
    List<@Nullable Object> values = Rows.values(row);
    values.set(values.size() - 1, true);
    return Row.of(values.toArray());
  }

  private static <E extends TpchEntity> InputTable table(
      TpchTable<E> table, Iterable<E> entities, String... key) {
    List<Row> rows = new ArrayList<>();
    for (E entity : entities) {
      Stream<Object> values = table.getColumns().stream().map(column -> valueOf(column, entity));
      rows.add(Row.of(Stream.concat(values, Stream.of(false)).toArray()));
    }
    List<Column> columns = new ArrayList<>();
    for (TpchColumn<E> column : table.getColumns()) {
      Object example = requireNonNull(rows.get(0).get(columns.size()));
      columns.add(Column.of(column.getColumnName(), example.getClass()));
    }
    return InputTable.of(table.getTableName(), columns).keyedBy(key).with(rows);
  }

  private static <E extends TpchEntity> Object valueOf(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> (long) column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}
