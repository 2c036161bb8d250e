package dev.apus.sql;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.KeyValue;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.shape.Variants;
import dev.apus.internal.sql.assembly.CoreAccess;
import dev.apus.internal.sql.assembly.TableInput;
import dev.apus.internal.sql.binding.JavaType;
import dev.apus.internal.sql.binding.RecordReaders;
import dev.apus.internal.sql.code.ColumnReader;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.TableSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table that has been {@linkplain Sql#register registered}, and its options. */
public final class SqlInput {
  private final String name;
  private final List<TableSchema.Attribute> columns;
  private final Class<?> member;
  private final boolean changes;
  private final BooleanSupplier mayBeTimed;
  private final BiFunction<List<Integer>, OptionalInt, TableInput.Opened> opener;
  private List<Integer> key = List.of();
  private OptionalInt deleted = OptionalInt.empty();
  private OptionalInt time = OptionalInt.empty();

  private SqlInput(
      String name,
      List<TableSchema.Attribute> columns,
      Class<?> member,
      boolean changes,
      BooleanSupplier mayBeTimed,
      BiFunction<List<Integer>, OptionalInt, TableInput.Opened> opener) {
    this.name = name;
    this.columns = columns;
    this.member = member;
    this.changes = changes;
    this.mayBeTimed = mayBeTimed;
    this.opener = opener;
    checkColumns();
  }

  static SqlInput of(String name, DataStream<?> records) {
    if (records.codec() instanceof Variants) {
      throw illegal(
          name,
          "has records of several types. Register each member of their sealed interface with its class.");
    }
    return of(name, records, Object.class, records.codec());
  }

  static SqlInput of(String name, DataStream<?> records, Class<?> member) {
    return RecordReaders.codecOfMember(records.codec(), member)
        .map(codec -> of(name, records, member, codec))
        .orElseThrow(
            () ->
                illegal(
                    name,
                    "is to have the records of type %s, but its stream is not of a sealed interface with that member. Filter the stream, and register it without a class."
                        .formatted(member.getSimpleName())));
  }

  private static SqlInput of(String name, DataStream<?> records, Class<?> member, Codec<?> codec) {
    RecordReaders readers = new RecordReaders(codec);
    return new SqlInput(
        name,
        readers.columns(),
        member,
        /* changes= */ false,
        () -> CoreAccess.isTimed(records),
        (wanted, time) -> new TableInput.Opened(records, readers::reader, (key, row) -> row));
  }

  static SqlInput of(String name, Table<?, ?> table) {
    boolean isRecord = RecordReaders.isRecord(table.codec());
    RecordReaders readers =
        new RecordReaders(isRecord ? table.codec() : KeyValue.codec(table.keys(), table.codec()));
    return new SqlInput(
        name,
        readers.columns(),
        Object.class,
        /* changes= */ true,
        () -> false,
        (wanted, time) ->
            new TableInput.Opened(
                table.changes(), readers::reader, isRecord ? (key, row) -> row : KeyValue::new));
  }

  static SqlInput of(String name, RowSource source) {
    List<Column> all = List.copyOf(source.columns());
    return new SqlInput(
        name,
        Lists.map(
            all,
            each ->
                new TableSchema.Attribute(
                    each.path(), each.javaType().type(), true, each.javaType().isNarrow())),
        Object.class,
        /* changes= */ false,
        () -> true,
        (wanted, time) ->
            new TableInput.Opened(
                source.open(
                    Lists.map(wanted.isEmpty() ? List.of(0) : wanted, all::get),
                    time.stream().mapToObj(all::get).findAny()),
                column -> readerOf(wanted.indexOf(column), all.get(column).javaType()),
                (key, row) -> row));
  }

  /**
   * Names the column that the stream's watermarks follow. Windows, joins and {@code OVER} on it
   * then free their state, and leave late records out. A window's {@code DESCRIPTOR} implies it.
   */
  public SqlInput time(String column) {
    time = OptionalInt.of(indexOf(column, SqlType.TIMESTAMP));
    return this;
  }

  /** Has each record replace the one before it with the same values in these columns. */
  public SqlInput primaryKey(String... columns) {
    key = Stream.of(columns).map(column -> indexOf(column, null)).distinct().toList();
    return this;
  }

  /** Has a record in which this column is true delete the row with its primary key. */
  public SqlInput deletedWhen(String column) {
    deleted = OptionalInt.of(indexOf(column, SqlType.BOOLEAN));
    return this;
  }

  /** The table with the options that it has now. */
  TableInput snapshot() {
    if (deleted.isPresent() && key.isEmpty()) {
      throw illegal("has deletes, but no primary key to say which row goes. Give it one.");
    }
    TableSchema schema =
        new TableSchema(name, columns, changes, key, deleted, time, mayBeTimed.getAsBoolean());
    return new TableInput() {
      @Override
      public TableSchema schema() {
        return schema;
      }

      @Override
      public Class<?> member() {
        return member;
      }

      @Override
      public Opened open(List<Integer> wanted, OptionalInt timeColumn) {
        return opener.apply(wanted, timeColumn);
      }
    };
  }

  private int indexOf(String column, @Nullable SqlType type) {
    if (changes) {
      throw illegal(
          "is a Table, whose changes are known already and have no event time. Register the stream that it comes from.");
    }
    List<String> names = Lists.map(columns, TableSchema.Attribute::name);
    int index =
        Lists.map(names, each -> each.toLowerCase(Locale.ROOT))
            .indexOf(column.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw illegal("has no column '%s'. It has %s.".formatted(column, String.join(", ", names)));
    }
    if (type != null && columns.get(index).type() != type) {
      throw illegal(
          "has '%s' as a %s, where a %s is needed. Name another column, or change its type."
              .formatted(column, columns.get(index).type(), type));
    }
    return index;
  }

  private void checkColumns() {
    if (columns.isEmpty()) {
      throw illegal(
          "has no column of a type that SQL has. Give it numbers, text, booleans, enums or times.");
    }
    Set<String> rows = new HashSet<>();
    List<List<String>> paths =
        Lists.map(
            columns, column -> Lists.map(column.path(), part -> part.toLowerCase(Locale.ROOT)));
    paths.forEach(
        path ->
            IntStream.range(1, path.size())
                .forEach(end -> rows.add(path.subList(0, end).toString())));
    for (int i = 0; i < paths.size(); i++) {
      if (!rows.add(paths.get(i).toString())) {
        throw illegal(
            "has two columns named '%s', but for case. Rename one."
                .formatted(columns.get(i).name()));
      }
    }
  }

  private ApusException illegal(String problem) {
    return illegal(name, problem);
  }

  private static ApusException illegal(String name, String problem) {
    return new ApusException("Table '" + name + "' " + problem);
  }

  private static ColumnReader readerOf(int index, JavaType type) {
    return row -> type.toSql(((Row) row).get(index));
  }
}
