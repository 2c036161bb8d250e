package dev.apus.internal.sql.binding;

import dev.apus.internal.sql.function.TimeFunctions;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Method handles on objects that may be null. */
final class ValueHandles {
  private static final MethodHandle APPLY = find(Function.class, "apply", Object.class);
  private static final MethodHandle IS_NULL = find(Objects.class, "isNull", Object.class);

  static final MethodHandle OR_NULL =
      MethodHandles.insertArguments(find(Optional.class, "orElse", Object.class), 1, (Object) null);
  static final MethodHandle OF_NULLABLE = find(Optional.class, "ofNullable", Object.class);

  /** Times are the most common values that need converting, so theirs are spared a box. */
  static final MethodHandle TO_INSTANT = find(TimeFunctions.class, "toInstant", long.class);

  static final MethodHandle FROM_INSTANT = find(TimeFunctions.class, "microsOf", Instant.class);

  private ValueHandles() {}

  /** Applies a function of one value to what a handle gives. */
  static MethodHandle then(MethodHandle first, MethodHandle next) {
    return MethodHandles.filterReturnValue(
        first, next.asType(next.type().changeParameterType(0, first.type().returnType())));
  }

  /** The same, unless that is null. */
  static MethodHandle thenUnlessNull(MethodHandle first, MethodHandle next) {
    MethodType onObjects = MethodType.genericMethodType(1);
    return then(
        first,
        MethodHandles.guardWithTest(
            IS_NULL, MethodHandles.identity(Object.class), next.asType(onObjects)));
  }

  static MethodHandle of(Function<Object, ?> function) {
    return APPLY.bindTo(function);
  }

  private static MethodHandle find(Class<?> owner, String name, Class<?>... parameters) {
    try {
      return MethodHandles.publicLookup().unreflect(owner.getMethod(name, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner.getName() + "." + name, e);
    }
  }
}
