package dev.apus.sqlconsole;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Table;
import dev.apus.ValueStream;
import dev.apus.codec.Codec;
import dev.apus.console.JobSetup;
import dev.apus.files.RowShape;
import dev.apus.sql.Column;
import dev.apus.sql.Query;
import dev.apus.sql.Row;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Takes a query's result to its output, and to what is printed. */
final class QueryResult {
  private static final String PRINTED_ROWS = "printed-rows";
  private static final String DROPPED_PIN = "the copy of its result";

  /** The result as a job has it: each row, and how often it occurs. */
  private record Kept(Codec<Row> codec, Function<Job, Stream<KeyValue<Row, Long>>> scan) {}

  private final Query query;
  private final JobSetup setup;

  QueryResult(Query query, JobSetup setup) {
    this.query = query;
    this.setup = setup;
  }

  /** Returns whether the job keeps a copy of the result for this. */
  boolean deliver(Optional<Destination> destination, ResultOptions options) {
    boolean isMirrored =
        destination.isPresent() && (query.isChanging() || !options.key().isEmpty());
    List<Column> key = isMirrored ? keyOf(options.key()) : List.of();
    setup
        .pipeline()
        .pin("the destination", destination.map(Destination::identity).orElse("--output"))
        .pin("--output-key", String.join(",", namesOf(key)));
    if (destination.isPresent()) {
      requireDistinctNames();
    }
    Optional<Kept> kept =
        isMirrored
            ? Optional.of(mirror(destination.get(), key))
            : query.isChanging()
                ? Optional.of(writeChanges())
                : append(destination, options.prints());
    if (options.prints()) {
      Comparator<Row> byValues = QueryResult::compare;
      Comparator<Row> order =
          query.order().map(own -> own.thenComparing(byValues)).orElse(byValues);
      kept.ifPresent(rows -> setup.print(shape(rows.codec), order, rows.scan));
    } else {
      // Beginning to read the result finds an error that has left a row out of it.
      kept.ifPresent(rows -> setup.check(job -> rows.scan.apply(job).close()));
    }
    return kept.isPresent();
  }

  private Kept mirror(Destination destination, List<Column> key) {
    Table<Row, Row> table = query.toRowTable(namesOf(key));
    table.mirror(
        JobSetup.OUTPUT,
        destination.mirroring(RowShapes.of(key, table.keys()), shape(table.codec())));
    return new Kept(
        table.codec(), job -> table.in(job).scan().map(entry -> new KeyValue<>(entry.value(), 1L)));
  }

  private Kept writeChanges() {
    if (setup.hasOutput() && namesOf(query.columns()).contains("_weight")) {
      throw new ApusException(
          "The files of a result that changes have a column _weight of their own. Give yours another name with AS.");
    }
    Table<Row, Long> counts = query.toRowCounts();
    setup.writeCounts(counts, shape(counts.keys()));
    return new Kept(counts.keys(), job -> counts.in(job).scan());
  }

  private Optional<Kept> append(Optional<Destination> destination, boolean prints) {
    DataStream<Row> rows = query.toRows();
    RowShape<Row> shape = shape(rows.codec());
    destination.ifPresentOrElse(
        place -> rows.sink(JobSetup.OUTPUT, place.appending(shape)),
        () -> setup.writeRows(rows, shape));
    if (!prints) {
      setup.pipeline().dropStep(PRINTED_ROWS).pin(DROPPED_PIN, "dropped");
      return Optional.empty();
    }
    if (setup.storedPins().containsKey(DROPPED_PIN)) {
      throw new ApusException(
          "This job has run with --no-print, so it could print only part of its result. Give --no-print again.");
    }
    if (setup.follows() && (destination.isPresent() || setup.hasOutput())) {
      setup.remark(
          "The job keeps each row of this result, to print it at the end. To only write them, give --no-print.");
    }
    ValueStream<Row, Long> counts =
        rows.keyBy(row -> row, rows.codec()).fold(PRINTED_ROWS, 0L, (count, row) -> count + 1);
    return Optional.of(new Kept(rows.codec(), job -> counts.in(job).scan()));
  }

  private List<Column> keyOf(List<String> given) {
    List<String> names = given.isEmpty() ? query.key().orElse(List.of()) : given;
    if (names.isEmpty()) {
      throw setup.wrongUsage(
          ("This result's rows can change, so a table or a topic needs their key. Give --output-key, with columns of %s that no two rows share."
                  + " For a single row, select a constant.")
              .formatted(namesOf(query.columns())));
    }
    return names.stream().map(this::column).toList();
  }

  private Column column(String name) {
    return Stream.concat(
            query.columns().stream().filter(column -> column.name().equals(name)),
            query.columns().stream())
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                setup.wrongUsage(
                    "The result has no column '%s'. Its columns are: %s."
                        .formatted(name, String.join(", ", namesOf(query.columns())))));
  }

  private void requireDistinctNames() {
    Set<String> seen = new HashSet<>();
    for (String name : namesOf(query.columns())) {
      if (!seen.add(name)) {
        throw new ApusException(
            "The result has two columns called '%s'. Give one another name with AS."
                .formatted(name));
      }
    }
  }

  private RowShape<Row> shape(Codec<Row> codec) {
    return RowShapes.of(query.columns(), codec);
  }

  private static List<String> namesOf(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  /** Column by column, with NULL last. */
  @SuppressWarnings("unchecked") // Both values are of one column.
  private static int compare(Row first, Row second) {
    int order = 0;
    for (int i = 0; order == 0 && i < first.size(); i++) {
      Object left = first.get(i);
      Object right = second.get(i);
      if (left == null || right == null) {
        order = Boolean.compare(left == null, right == null);
      } else {
        order =
            left instanceof Comparable<?> value
                ? ((Comparable<Object>) value).compareTo(right)
                : left.toString().compareTo(right.toString());
      }
    }
    return order;
  }
}
