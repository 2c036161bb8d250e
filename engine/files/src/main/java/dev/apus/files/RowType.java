package dev.apus.files;

import dev.apus.ApusException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A record class or a {@link RowShape} as a source sees it: the column and parser of each field.
 */
final class RowType<R> {
  /**
   * It has no parser if no cell can be read as its type, which is that within an Optional.
   *
   * @param path the exact names that lead to it in JSON. A record's component has none
   */
  record Component(
      String name,
      String column,
      List<String> path,
      Type type,
      CellParsers.@Nullable Parser parser,
      boolean optional,
      boolean isGuessed) {}

  private interface Maker<R> {
    R make(@Nullable Object[] values) throws BadCellException;
  }

  final Class<R> recordClass;
  final List<Component> fields;
  private final ReadOptions options;
  private final Maker<R> maker;

  private RowType(
      Class<R> recordClass, List<Component> fields, ReadOptions options, Maker<R> maker) {
    this.recordClass = recordClass;
    this.fields = fields;
    this.options = options;
    this.maker = maker;
  }

  static <R extends Record> RowType<R> of(
      Class<R> recordClass, ReadOptions options, Map<String, String> columns) {
    List<Component> fields = new ArrayList<>();
    for (RecordComponent component : RecordClasses.components(recordClass)) {
      String name = component.getName();
      Type type = RecordClasses.valueTypeOf(component);
      CellParsers.Parser parser =
          type instanceof Class<?> plain ? CellParsers.parserOf(plain, options) : null;
      boolean optional = component.getType() == Optional.class;
      fields.add(
          new Component(
              name,
              columns.getOrDefault(name, name),
              List.of(),
              type,
              parser,
              optional,
              /* isGuessed= */ false));
    }
    List<String> names = fields.stream().map(Component::name).toList();
    for (String name : columns.keySet()) {
      if (!names.contains(name)) {
        throw new ApusException(
            "%s has no field '%s'. Its fields are: %s."
                .formatted(recordClass.getSimpleName(), name, ColumnNames.listed(names)));
      }
    }
    Constructor<R> constructor = RecordClasses.constructor(recordClass);
    return new RowType<>(
        recordClass, fields, options, values -> record(constructor, fields, values));
  }

  static <R> RowType<R> of(RowShape<R> shape, ReadOptions options) {
    CellTypes types = new CellTypes(options);
    List<Component> fields = new ArrayList<>();
    for (FileColumn column : shape.columns()) {
      String name = column.name();
      fields.add(
          new Component(
              name,
              options.hasHeader
                  ? name
                  : name.replaceFirst("^" + ColumnNames.UNNAMED + "(?=\\d+$)", ""),
              column.path(),
              column.type(),
              types.parserOf(column, options),
              !column.isRequired,
              column.advice != null));
    }
    return new RowType<>(shape.type(), fields, options, shape.make()::apply);
  }

  void requireCells() {
    for (Component field : fields) {
      if (field.parser == null) {
        throw new ApusException(
            "%s.%s is a %s, which cannot be read from a cell. Use String, int, long, double, boolean, BigDecimal, an enum, Instant, LocalDate, or an Optional of one."
                .formatted(recordClass.getSimpleName(), field.name, field.type.getTypeName()));
      }
    }
  }

  /** The name of a field's column. Without a header it is its number, unless a folder gives it. */
  String columnOf(Component field, String file) {
    List<Component> own = fieldsIn(file);
    if (options.hasHeader || !own.contains(field) || field.column.matches("[1-9]\\d{0,5}")) {
      return field.column;
    }
    if (!field.column.equals(field.name)) {
      String advice = "Without a header there is no column '%s'. Give its number, counted from 1.";
      throw new ApusException(advice.formatted(field.column));
    }
    return String.valueOf(own.indexOf(field) + 1);
  }

  List<String> columnsSoughtIn(String file) {
    return fieldsIn(file).stream().map(field -> columnOf(field, file)).toList();
  }

  /** Those that a file must have, since its folders do not give them. */
  private List<Component> fieldsIn(String file) {
    Set<String> given = SourcePath.columnsOf(file).keySet();
    return fields.stream()
        .filter(field -> !given.contains(ColumnNames.loosely(field.column)))
        .toList();
  }

  /** Takes null for a missing value, and may change the array. */
  R construct(@Nullable Object[] values) throws BadCellException {
    for (int i = 0; i < values.length; i++) {
      if (values[i] == null && !fields.get(i).optional) {
        throw new BadCellException(fields.get(i).column + CellParsers.MISSING);
      }
    }
    return maker.make(values);
  }

  private static <R> R record(
      Constructor<R> constructor, List<Component> fields, @Nullable Object[] values)
      throws BadCellException {
    for (int i = 0; i < values.length; i++) {
      if (fields.get(i).optional) {
        values[i] = Optional.ofNullable(values[i]);
      }
    }
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new BadCellException(RecordClasses.thrownIn(e).toString());
    }
  }
}
