package dev.apus.internal.sql.binding;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.sql.code.UserFunction;
import dev.apus.internal.sql.function.EvaluationException;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Signature;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A function of the user's, with the conversions of its arguments and its result. */
public record RegisteredFunction(
    String name,
    List<JavaType> parameters,
    JavaType result,
    Function<List<Object>, ? extends @Nullable Object> function)
    implements UserFunction {
  public static RegisteredFunction of(
      String name,
      List<Class<?>> parameters,
      Class<?> result,
      Function<List<Object>, ? extends @Nullable Object> function) {
    return new RegisteredFunction(
        name,
        Lists.map(
            parameters, type -> JavaType.required(type, "A parameter of function '" + name + "'")),
        JavaType.required(result, "The result of function '" + name + "'"),
        function);
  }

  public Signature signature() {
    return new Signature(
        name, Lists.map(parameters, JavaType::type), parameters.size(), result.type());
  }

  @Override
  public @Nullable Object call(Object[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = requireNonNull(parameters.get(i).fromSql(arguments[i]));
    }
    try {
      return result.toSql(function.apply(Arrays.asList(arguments)));
    } catch (RuntimeException e) {
      throw new EvaluationException("the function " + name + " throws " + Display.of(e));
    }
  }
}
