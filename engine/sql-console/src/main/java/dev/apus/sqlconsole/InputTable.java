package dev.apus.sqlconsole;

import static java.util.Objects.requireNonNull;

import dev.apus.DataStream;
import dev.apus.SourceStream;
import dev.apus.console.JobSetup;
import dev.apus.console.TimeOptions;
import dev.apus.files.FileColumn;
import dev.apus.sql.Column;
import dev.apus.sql.Row;
import dev.apus.sql.RowSource;
import dev.apus.sql.Sql;
import dev.apus.sql.SqlInput;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A table of the command line, as SQL reads it. */
record InputTable(TableDeclaration table, InputSchema schema, TimeOptions times, JobSetup setup)
    implements RowSource {

  void registerIn(Sql sql) {
    SqlInput input = sql.register(table.name(), this);
    List<String> key = primaryKey();
    Optional<String> deleted = table.deleted().map(name -> schema.named(name).name());
    Optional<String> time = table.time().map(name -> schema.named(name).name());
    if (!key.isEmpty()) {
      input.primaryKey(key.toArray(String[]::new));
    }
    deleted.ifPresent(input::deletedWhen);
    time.ifPresent(input::time);
    setup
        .pipeline()
        .pin("--primary-key of " + table.name(), String.join(",", key))
        .pin("--deleted of " + table.name(), deleted.orElse(""))
        .pin("--time of " + table.name(), time.orElse(""));
  }

  @Override
  public List<Column> columns() {
    return schema.entries().stream().map(InputSchema.Entry::column).toList();
  }

  @Override
  public DataStream<Row> open(List<Column> wanted, Optional<Column> time) {
    List<FileColumn> columns = new ArrayList<>();
    for (Column column : wanted) {
      boolean isTime = time.equals(Optional.of(column));
      FileColumn read = fileColumn(schema.entries().get(columns().indexOf(column)), isTime);
      columns.add(isTime || primaryKey().contains(column.name()) ? read.required() : read);
    }
    SourceStream<Row> rows =
        setup.read(
            stepName(),
            table.origin().read(RowShapes.of(wanted, columns), !primaryKey().isEmpty()));
    time.map(wanted::indexOf)
        .ifPresent(
            at ->
                rows.watermarks(
                    times.<Row>watermarks(setup, row -> (Instant) requireNonNull(row.get(at)))));
    return rows;
  }

  private String stepName() {
    return "table-" + table.name();
  }

  private List<String> primaryKey() {
    return table.primaryKey().stream().map(name -> schema.named(name).name()).toList();
  }

  private FileColumn fileColumn(InputSchema.Entry entry, boolean isTime) {
    FileColumn column = FileColumn.of(entry.path(), entry.type().javaClass);
    if (!entry.isGuessed()) {
      return column;
    }
    String keeping =
        schema.typeOption(entry, entry.type().name())
            + ", which converts what it can and rejects the other rows";
    // State holds values of the old type, so only that lets the same job go on. A window takes no
    // other.
    return column.guessed(
        wider ->
            isTime
                ? "Go on with " + keeping
                : "Give %s, which takes it, and if the job has a --state or an --output, new ones. Or let this job go on with %s"
                    .formatted(schema.typeOption(entry, ColumnType.of(wider).name()), keeping));
  }
}
