package dev.apus.internal.sql.assembly;

import static java.util.stream.Collectors.joining;

import dev.apus.ApusException;
import dev.apus.Change;
import dev.apus.DataStream;
import dev.apus.function.Context;
import dev.apus.function.Handler;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.model.graph.Projecting;
import dev.apus.internal.sql.code.ColumnReader;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.function.TimeFunctions;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.TableSchema;
import dev.apus.internal.sql.operator.RowCollector;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.PlanStep;
import dev.apus.internal.sql.physical.QueryPlan;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The tables of one query. Each is opened once, with the columns of all its scans. */
final class Scans {
  /** Compares the column that is declared as the event time with the stream's own. */
  private record TimeCheck(ColumnReader time, boolean isNullable) {
    boolean isAt(Object record, long millis) {
      return !(isNullable && time.read(record) == null)
          && Math.floorDiv(time.readLong(record), TimeFunctions.MILLISECOND) == millis;
    }
  }

  private final String query;
  private final Map<String, TableInput> tables;
  private final List<Operator.Scan> all;
  private final Map<String, TableInput.Opened> opened = new HashMap<>();

  Scans(String query, QueryPlan plan, Map<String, TableInput> tables) {
    this.query = query;
    this.tables = tables;
    all =
        plan.steps().stream()
            .map(PlanStep::operator)
            .filter(Operator.Scan.class::isInstance)
            .map(Operator.Scan.class::cast)
            .toList();
  }

  /** What gives the rows of the tables their meaning, beyond their columns. */
  String meaning() {
    return all.stream()
        .map(Operator.Scan::table)
        .distinct()
        .map(name -> meaningOf(inputOf(name)))
        .collect(joining("; "));
  }

  DataStream<?> recordsOf(Operator.Scan scan) {
    return open(scan.table()).records();
  }

  List<ColumnReader> readersOf(Operator.Scan scan) {
    return Lists.map(indexesOf(scan), open(scan.table()).readers()::apply);
  }

  Handler<Object> handlerOf(Operator.Scan scan, Context context, RowCollector out) {
    return out.withShortCut(
        eachRecord(scan, context, out),
        inputOf(scan.table()).member(),
        program -> projectionOf(scan, program));
  }

  private Handler<Object> eachRecord(Operator.Scan scan, Context context, RowCollector out) {
    if (inputOf(scan.table()).schema().changes()) {
      BiFunction<Object, Object, Object> rowOf = open(scan.table()).rowOf();
      return record -> {
        Change<?, ?> change = (Change<?, ?>) record;
        change.after().ifPresent(row -> out.emit(rowOf.apply(change.key(), row), null, 0, 1));
        change.before().ifPresent(row -> out.emit(rowOf.apply(change.key(), row), null, 0, -1));
      };
    }
    TimeCheck time = timeCheckOf(scan);
    if (time != null) {
      context.requireEventTime();
    }
    Class<?> member = inputOf(scan.table()).member();
    return record -> {
      if (!member.isInstance(record)) {
        return;
      }
      if (time != null && !time.isAt(record, context.eventTime())) {
        throw otherTime(scan, record);
      }
      out.emit(record, null, context.now() * TimeFunctions.MILLISECOND, 1);
    };
  }

  /** The same for a stream, of which just one program takes the records. */
  private Projecting.Projection projectionOf(Operator.Scan scan, Evaluator program) {
    TimeCheck time = timeCheckOf(scan);
    if (time == null) {
      return program;
    }
    return (record, eventTime, now) -> {
      if (!time.isAt(record, eventTime)) {
        throw otherTime(scan, record);
      }
      return program.project(record, eventTime, now);
    };
  }

  private @Nullable TimeCheck timeCheckOf(Operator.Scan scan) {
    if (scan.time() < 0) {
      return null;
    }
    int column = indexesOf(scan).get(scan.time());
    return new TimeCheck(
        readersOf(scan).get(scan.time()),
        inputOf(scan.table()).schema().columns().get(column).isNullable());
  }

  /** Windows would close by one time, and be cut by another. */
  private ApusException otherTime(Operator.Scan scan, Object record) {
    return new ApusException(
        "Query '%s' takes '%s' for the event time of table '%s', but the stream has another for %s. Declare the column that its watermarks use, with SqlInput.time."
            .formatted(
                query,
                String.join(".", scan.columns().get(scan.time())),
                scan.table(),
                Display.of(record)));
  }

  private TableInput.Opened open(String table) {
    return opened.computeIfAbsent(
        table,
        unused -> {
          List<Operator.Scan> own = Lists.filter(all, scan -> scan.table().equals(table));
          List<Integer> columns =
              own.stream().flatMap(scan -> indexesOf(scan).stream()).distinct().sorted().toList();
          OptionalInt time =
              own.stream()
                  .filter(scan -> scan.time() >= 0)
                  .mapToInt(scan -> indexesOf(scan).get(scan.time()))
                  .findAny();
          return inputOf(table).open(columns, time);
        });
  }

  /** A stored plan may meet a table that has changed. */
  private List<Integer> indexesOf(Operator.Scan scan) {
    List<TableSchema.Attribute> columns = inputOf(scan.table()).schema().columns();
    List<List<String>> paths = Lists.map(columns, TableSchema.Attribute::path);
    List<Integer> indexes = Lists.map(scan.columns(), paths::indexOf);
    for (int i = 0; i < indexes.size(); i++) {
      Slot planned = scan.layout().slot(i);
      TableSchema.Attribute column = indexes.get(i) < 0 ? null : columns.get(indexes.get(i));
      if (column == null
          || column.type() != planned.type()
          || (column.isNullable() && !planned.isNullable() && i != scan.time())) {
        throw new ApusException(
            "Query '%s' was planned for a column '%s' of type %s in table '%s', which has changed. Restore it, or run the query as a new job."
                .formatted(
                    query, String.join(".", scan.columns().get(i)), planned.type(), scan.table()));
      }
    }
    return indexes;
  }

  private TableInput inputOf(String table) {
    TableInput input = tables.get(table);
    if (input == null) {
      throw new ApusException(
          "Query '%s' reads the table '%s'. Register it.".formatted(query, table));
    }
    return input;
  }

  private static String meaningOf(TableInput input) {
    TableSchema table = input.schema();
    IntFunction<String> name = column -> table.columns().get(column).name();
    return table.name()
        + (input.member() == Object.class ? "" : ", of " + input.member().getSimpleName())
        + (table.changes() ? ", a table" : "")
        + table.key().stream().map(column -> ", by " + name.apply(column)).collect(joining())
        + table.deleted().stream()
            .mapToObj(column -> ", deleted when " + name.apply(column))
            .collect(joining())
        + table.time().stream().mapToObj(column -> ", at " + name.apply(column)).collect(joining());
  }
}
