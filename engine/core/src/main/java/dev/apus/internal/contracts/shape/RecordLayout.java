package dev.apus.internal.contracts.shape;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.function.Function;

/** How to take a Java record apart, and how to make one. */
public record RecordLayout<F extends RecordField>(
    Class<?> type, List<F> fields, MethodHandle constructor) {
  /** A codec that can show the layout of its record. */
  public interface HasLayout {
    RecordLayout<?> layout();
  }

  /** Finds the canonical constructor for a record with these fields. */
  public static <F extends RecordField> RecordLayout<F> of(Class<?> type, List<F> fields)
      throws ReflectiveOperationException {
    Constructor<?> canonical =
        type.getDeclaredConstructor(
            fields.stream().map(RecordField::type).toArray(Class<?>[]::new));
    canonical.setAccessible(true);
    MethodHandle constructor =
        MethodHandles.lookup().unreflectConstructor(canonical).asFixedArity();
    return new RecordLayout<>(type, List.copyOf(fields), constructor);
  }

  /**
   * Returns a handle of type {@code (input) Object} that makes a record.
   *
   * @param valueOf gives the handle that computes a field from the input; they run in field order
   */
  public MethodHandle constructFrom(Class<?> input, Function<F, MethodHandle> valueOf) {
    MethodHandle[] values =
        fields.stream()
            .map(field -> valueOf.apply(field).asType(methodType(field.type(), input)))
            .toArray(MethodHandle[]::new);
    MethodHandle fromOneInputEach = MethodHandles.filterArguments(constructor, 0, values);
    return MethodHandles.permuteArguments(
            fromOneInputEach, methodType(type, input), new int[values.length])
        .asType(methodType(Object.class, input));
  }
}
