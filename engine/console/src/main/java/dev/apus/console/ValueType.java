package dev.apus.console;

import static java.util.stream.Collectors.joining;

import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;

/** A class with its type arguments, which says what a text is to be read as. */
record ValueType(Class<?> raw, List<ValueType> arguments) {
  static ValueType of(Class<?> raw, Class<?>... arguments) {
    return new ValueType(
        MethodType.methodType(raw).wrap().returnType(),
        Stream.of(arguments).map(ValueType::of).toList());
  }

  static ValueType of(RecordComponent field) {
    return ofGeneric(field.getGenericType());
  }

  private static ValueType ofGeneric(Type type) {
    if (type instanceof ParameterizedType generic) {
      return new ValueType(
          (Class<?>) generic.getRawType(),
          Stream.of(generic.getActualTypeArguments()).map(ValueType::ofGeneric).toList());
    }
    return of(type instanceof Class<?> plain ? plain : Object.class);
  }

  boolean is(Class<?> container) {
    return raw == container && !arguments.isEmpty();
  }

  /** For messages, such as {@code Lowest(count: Long, min: Double)}. */
  @Override
  public String toString() {
    if (raw.isRecord()) {
      return Stream.of(raw.getRecordComponents())
          .map(field -> field.getName() + ": " + of(field))
          .collect(joining(", ", raw.getSimpleName() + "(", ")"));
    }
    return raw.getSimpleName()
        + (arguments.isEmpty()
            ? ""
            : arguments.stream().map(ValueType::toString).collect(joining(", ", "<", ">")));
  }
}
