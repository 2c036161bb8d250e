package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.SqlType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scalar expression. */
public sealed interface Expr {

  SqlType type();

  /**
   * A column. It keeps its id wherever it is passed on, so rewrites need renumber nothing. One that
   * no input gives is a correlation.
   *
   * @param name is for people, and may be empty
   */
  record Ref(int id, SqlType type, String name) implements Expr {}

  /** The value is as its type {@linkplain SqlType#storage holds it}. */
  record Literal(@Nullable Object value, SqlType type) implements Expr {}

  /** The function is one of {@link Builtins} or a {@link Form}. */
  record Call(String function, List<Expr> operands, SqlType type) implements Expr {
    public Expr operand(int index) {
      return operands.get(index);
    }
  }

  /** It and all its parts. */
  default Stream<Expr> parts() {
    return this instanceof Call call
        ? Stream.concat(Stream.of(this), call.operands.stream().flatMap(Expr::parts))
        : Stream.of(this);
  }

  /** Whether it has grown so much by taking in definitions that it should take in no more. */
  default boolean isLarge() {
    return parts().skip(200).findAny().isPresent();
  }

  default Stream<Ref> refs() {
    return parts().filter(Ref.class::isInstance).map(Ref.class::cast);
  }

  default boolean usesOnly(Collection<Ref> columns) {
    return refs().allMatch(columns::contains);
  }

  default boolean usesAnyOf(Collection<Ref> columns) {
    return refs().anyMatch(columns::contains);
  }

  default boolean is(String function) {
    return this instanceof Call call && call.function.equals(function);
  }

  /** The operands if it is a call of that function, and otherwise itself. */
  default List<Expr> split(String function) {
    return is(function) ? ((Call) this).operands : List.of(this);
  }

  default Expr replacing(Map<Ref, ? extends Expr> values) {
    if (this instanceof Call call) {
      List<Expr> operands = call.operands.stream().map(part -> part.replacing(values)).toList();
      return new Call(call.function, operands, call.type);
    }
    Expr value = this instanceof Ref ref ? values.get(ref) : null;
    return value == null ? this : value;
  }
}
