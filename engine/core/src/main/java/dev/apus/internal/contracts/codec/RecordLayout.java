package dev.apus.internal.contracts.codec;

import static java.lang.invoke.MethodType.methodType;

import dev.apus.codec.CodecException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.util.List;
import java.util.function.Function;

/** How to take a Java record apart, and how to make one. */
public record RecordLayout(Class<?> type, List<RecordField> fields, MethodHandle constructor) {
  /** A codec that can show the layout of its record. */
  public interface Source {
    RecordLayout layout();
  }

  /** Finds the canonical constructor for a record with these fields. */
  public static RecordLayout of(Class<?> type, List<RecordField> fields) {
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              fields.stream().map(RecordField::type).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      MethodHandle constructor =
          MethodHandles.lookup().unreflectConstructor(canonical).asFixedArity();
      return new RecordLayout(type, List.copyOf(fields), constructor);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw inaccessible(type, e);
    }
  }

  /**
   * Returns a handle of type {@code (input) Object} that makes a record.
   *
   * @param valueOf gives the handle that computes a field from the input; they run in field order
   */
  public MethodHandle constructFrom(Class<?> input, Function<RecordField, MethodHandle> valueOf) {
    MethodHandle[] values =
        fields.stream()
            .map(field -> valueOf.apply(field).asType(methodType(field.type(), input)))
            .toArray(MethodHandle[]::new);
    MethodHandle fromOneInputEach = MethodHandles.filterArguments(constructor, 0, values);
    return MethodHandles.permuteArguments(
            fromOneInputEach, methodType(type, input), new int[values.length])
        .asType(methodType(Object.class, input));
  }

  /** Returns what to throw when a handle has failed, perhaps in the record's own code. */
  public static CodecException failure(String action, Class<?> type, Throwable cause) {
    if (cause instanceof Error error) {
      throw error;
    }
    return cause instanceof CodecException described
        ? described
        : new CodecException("Cannot " + action + " " + type.getSimpleName() + ": " + cause, cause);
  }

  static CodecException inaccessible(Class<?> type, Exception cause) {
    return new CodecException(
        "Cannot reach %s. Add \"opens %s;\" to its module-info.java."
            .formatted(type.getName(), type.getPackageName()),
        cause);
  }
}
