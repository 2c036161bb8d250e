package dev.apus.internal.sql.function;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the method behind a function. Such a function is strict: it is only called with arguments
 * that are not null, and is null otherwise.
 */
public final class Builtins {
  private static final Map<String, List<Method>> BY_NAME =
      Stream.of(
              Comparisons.class,
              Arithmetic.class,
              MathFunctions.class,
              TextFunctions.class,
              TimeFunctions.class,
              Casts.class,
              Sums.class,
              Buckets.class)
          .flatMap(holder -> Stream.of(holder.getDeclaredMethods()))
          .filter(method -> Modifier.isPublic(method.getModifiers()))
          .collect(Collectors.groupingBy(Method::getName));

  private Builtins() {}

  public static Optional<Method> find(String name, List<SqlType> operands) {
    Class<?>[] parameters = operands.stream().map(SqlType::storage).toArray(Class<?>[]::new);
    return BY_NAME.getOrDefault(name, List.of()).stream()
        .filter(method -> Arrays.equals(method.getParameterTypes(), parameters))
        .findAny();
  }

  public static boolean mayFail(Method function) {
    return function.getExceptionTypes().length > 0;
  }

  public static boolean mayGiveNull(Method function) {
    return function.getAnnotatedReturnType().isAnnotationPresent(Nullable.class);
  }

  public static @Nullable Object invoke(Method function, Object... arguments) {
    try {
      return function.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof EvaluationException own ? own : new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw new LinkageError(function.toString(), e);
    }
  }
}
