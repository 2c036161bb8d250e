package dev.apus.internal.sql.binding;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.shape.RecordField;
import dev.apus.internal.contracts.shape.RecordLayout;
import dev.apus.internal.sql.code.RecordMaker;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.TableSchema;
import dev.apus.internal.sql.physical.QueryPlan;
import dev.apus.internal.sql.physical.RowLayout;
import java.lang.invoke.MethodHandle;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Makes an application's records of a query's rows. Components and columns are matched by name.
 *
 * @param places where each of the columns is in the layout
 */
public record RecordMakers(
    String query, List<TableSchema.Attribute> columns, RowLayout layout, List<Integer> places) {
  public static RecordMakers of(String query, QueryPlan plan) {
    List<Integer> places = IntStream.range(0, plan.columns().size()).boxed().toList();
    return new RecordMakers(query, plan.columns(), plan.result().layout(), places);
  }

  /** The makers of just some of the columns. */
  public RecordMakers only(List<Integer> some) {
    return new RecordMakers(
        query, Lists.map(some, columns::get), layout, Lists.map(some, places::get));
  }

  /** The index of a column. Case and underscores do not matter, unless a name is there as it is. */
  public int indexOf(List<String> path) {
    List<Integer> loose = matching(path, RecordMakers::loosely);
    List<Integer> found = loose.size() > 1 ? matching(path, name -> name) : loose;
    if (found.size() != 1) {
      throw mismatch(
          (loose.isEmpty() ? "has no column '%s'" : "has several columns that could be '%s'")
                  .formatted(String.join(".", path))
              + ". Its columns are "
              + String.join(", ", Lists.map(columns, TableSchema.Attribute::name))
              + ". Name one with AS.");
    }
    return found.get(0);
  }

  /** The maker of a record or, if there is just one column, of that column's value. */
  public RecordMaker maker(Codec<?> codec) {
    Component root = Component.of(codec);
    if (root.record() == null && columns.size() != 1) {
      throw mismatch(
          "has %d columns, which a %s cannot hold. Give a record."
              .formatted(columns.size(), root.type().getSimpleName()));
    }
    MethodHandle handle =
        root.record() == null
            ? valueOf(root, 0, root.type().getSimpleName())
            : recordOf(root, List.of());
    Class<?> home = root.record() == null ? RecordMakers.class : root.type();
    return (RecordMaker)
        Component.compiled(home, List.of(root.type(), columns, layout, places), () -> handle);
  }

  /** The columns that a record's components have, in their order. */
  public List<Integer> columnsOf(Codec<?> codec) {
    return Lists.map(new RecordReaders(codec).columns(), column -> indexOf(column.path()));
  }

  private MethodHandle recordOf(Component record, List<String> path) {
    return construct(requireNonNull(record.record()), path);
  }

  private <F extends RecordField> MethodHandle construct(
      RecordLayout<F> record, List<String> path) {
    return record.constructFrom(
        Tuple.class,
        field -> {
          Component part = Component.of(field);
          List<String> own = Lists.append(path, field.name());
          MethodHandle value =
              part.record() != null
                  ? nested(part, own)
                  : valueOf(part, indexOf(own), record.type().getSimpleName() + "." + field.name());
          return part.isOptional() ? ValueHandles.then(value, ValueHandles.OF_NULLABLE) : value;
        });
  }

  /** A nested record that may be absent is absent where all its columns are null. */
  private MethodHandle nested(Component record, List<String> path) {
    if (!record.isNullable()) {
      return recordOf(record, path);
    }
    int[] own =
        IntStream.range(0, columns.size())
            .filter(i -> startsWith(columns.get(i).path(), path))
            .map(places::get)
            .toArray();
    List<TableSchema.Attribute> required =
        Lists.map(
            columns,
            each -> new TableSchema.Attribute(each.path(), each.type(), false, each.isNarrow()));
    MethodHandle ifAny =
        ValueHandles.of(
            row -> IntStream.of(own).anyMatch(i -> ((Tuple) row).get(i) != null) ? row : null);
    return ValueHandles.thenUnlessNull(
        ifAny, new RecordMakers(query, required, layout, places).recordOf(record, path));
  }

  private MethodHandle valueOf(Component component, int index, String place) {
    TableSchema.Attribute column = columns.get(index);
    JavaType type = JavaType.required(component.type(), place);
    if (!type.takes(column)) {
      throw mismatch(
          "gives '%s' as %s, and %s is a %s. Make it a %s, or use CAST."
              .formatted(
                  column.name(),
                  column.type(),
                  place,
                  component.type().getSimpleName(),
                  JavaType.of(column.type()).javaClass().getSimpleName()));
    }
    if (column.isNullable() && !component.isNullable()) {
      throw mismatch(
          "can give NULL for '%s', which %s cannot hold. Make it an Optional or @Nullable, or use COALESCE."
              .formatted(column.name(), place));
    }
    MethodHandle value = TupleClass.of(layout).getter(places.get(index));
    if (value.type().returnType().isPrimitive() && type.javaClass() == Instant.class) {
      return ValueHandles.then(value, ValueHandles.TO_INSTANT);
    }
    Function<Object, Object> fromSql = type.fromSql();
    return fromSql == null ? value : ValueHandles.thenUnlessNull(value, ValueHandles.of(fromSql));
  }

  private List<Integer> matching(List<String> path, UnaryOperator<String> form) {
    List<String> sought = Lists.map(path, form);
    return IntStream.range(0, columns.size())
        .filter(
            i ->
                Lists.map(columns.get(i).path(), form).equals(sought)
                    || List.of(form.apply(columns.get(i).name())).equals(sought))
        .boxed()
        .toList();
  }

  private ApusException mismatch(String problem) {
    return new ApusException("Query '" + query + "' " + problem);
  }

  private static boolean startsWith(List<String> path, List<String> start) {
    return path.size() > start.size()
        && Lists.map(path.subList(0, start.size()), RecordMakers::loosely)
            .equals(Lists.map(start, RecordMakers::loosely));
  }

  private static String loosely(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
