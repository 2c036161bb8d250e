package dev.apus.console;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers a record's fields by name, and makes the record. */
final class RecordFields {
  private final Class<?> type;
  private final List<RecordComponent> fields;
  private final Map<String, Object> values = new HashMap<>();

  RecordFields(Class<?> type) {
    this.type = type;
    fields = List.of(type.getRecordComponents());
  }

  boolean has(String name) {
    return fields.stream().anyMatch(field -> field.getName().equals(name));
  }

  /** Reads a field as its type. One that is {@code @Nullable} is read as an optional. */
  void read(String name, Function<ValueType, Object> reader) {
    RecordComponent field =
        fields.stream()
            .filter(own -> own.getName().equals(name))
            .findAny()
            .orElseThrow(
                () -> new BadValueException("there is no field " + BadValueException.quoted(name)));
    if (values.containsKey(name)) {
      throw new BadValueException("field '" + name + "' is given twice");
    }
    ValueType declared = ValueType.of(field);
    try {
      values.put(
          name,
          reader.apply(
              isNullable(field) ? new ValueType(Optional.class, List.of(declared)) : declared));
    } catch (BadValueException e) {
      throw new BadValueException("in field '" + name + "', " + e.getMessage());
    }
  }

  Object toRecord() {
    @Nullable Object[] arguments = new Object[fields.size()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = valueOf(fields.get(i));
    }
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              fields.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return canonical.newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw new BadValueException(type.getSimpleName() + " refuses it with " + e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot make a " + type, e);
    }
  }

  private @Nullable Object valueOf(RecordComponent field) {
    Object value = values.get(field.getName());
    if (isNullable(field)) {
      return value == null ? null : ((Optional<?>) value).orElse(null);
    }
    if (value == null && field.getType() != Optional.class) {
      throw new BadValueException("field '" + field.getName() + "' is missing");
    }
    return value == null ? Optional.empty() : value;
  }

  private static boolean isNullable(RecordComponent field) {
    return field.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }
}
