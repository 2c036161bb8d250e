package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.SqlType;
import java.util.List;

/**
 * The types of a function.
 *
 * @param required how many of the parameters must be given
 */
public record Signature(String name, List<SqlType> parameters, int required, SqlType result) {
  public static Signature of(String name, SqlType result, SqlType... parameters) {
    return new Signature(name, List.of(parameters), parameters.length, result);
  }

  public Signature withLastOptional() {
    return new Signature(name, parameters, required - 1, result);
  }
}
