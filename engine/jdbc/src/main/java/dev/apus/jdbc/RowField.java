package dev.apus.jdbc;

import dev.apus.ApusException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A value that each row has, and the name of the column that it goes to. */
record RowField<R>(
    String name, Class<?> type, Function<? super R, ? extends @Nullable Object> value) {
  /**
   * The components of a record class.
   *
   * @throws ApusException if they lack part of the key
   */
  static <R extends Record> List<RowField<R>> of(Class<R> type, List<String> key) {
    List<RowField<R>> fields = new ArrayList<>();
    for (RecordComponent component : type.getRecordComponents()) {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      fields.add(
          new RowField<>(
              component.getName(),
              valueTypeOf(component.getGenericType()),
              row -> valueOf(accessor, row)));
    }
    return including(key, fields, "components of " + type.getSimpleName());
  }

  /** The same for columns that are known only at run time. */
  static <R> List<RowField<R>> of(List<String> columns, Jdbc.ValueAt<R> values, List<String> key) {
    return including(
        key,
        IntStream.range(0, columns.size())
            .mapToObj(i -> new RowField<R>(columns.get(i), Object.class, row -> values.get(row, i)))
            .toList(),
        "columns");
  }

  static @Nullable Object valueOf(Method accessor, Object record) {
    try {
      Object value = accessor.invoke(record);
      return value instanceof Optional<?> optional ? optional.orElse(null) : value;
    } catch (ReflectiveOperationException e) {
      throw new ApusException("Cannot read " + accessor + ": " + e.getCause(), e);
    }
  }

  private static <R> List<RowField<R>> including(
      List<String> key, List<RowField<R>> fields, String what) {
    List<String> names = fields.stream().map(RowField::name).toList();
    if (!names.containsAll(key)) {
      throw new ApusException(
          "The key %s is not among the %s, which are %s.".formatted(key, what, names));
    }
    return fields;
  }

  private static Class<?> valueTypeOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type raw = generic.getRawType();
      return valueTypeOf(raw.equals(Optional.class) ? generic.getActualTypeArguments()[0] : raw);
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }
}
