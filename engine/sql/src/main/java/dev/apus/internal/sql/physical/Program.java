package dev.apus.internal.sql.physical;

import dev.apus.internal.sql.function.Builtins;
import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Lists;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Makes a row, or none, from up to two rows, a number and a weight. Its terms name their operands
 * by index, and each is evaluated only if it is needed.
 *
 * @param conditions the terms that must be true, in this order, for there to be a row
 */
public record Program(
    List<Argument> arguments,
    List<Term> terms,
    List<Integer> conditions,
    List<Integer> outputs,
    RowLayout result) {
  /** Its operands are the index of an argument, and that of a column in it. */
  public static final String COLUMN = "column";

  public static final String NUMBER = "number";
  public static final String WEIGHT = "weight";
  public static final String LITERAL = "literal";

  /** A row that is given, or that may be absent as a whole. */
  public record Argument(RowLayout layout, boolean isOptional) {
    public static Argument of(RowLayout layout) {
      return new Argument(layout, /* isOptional= */ false);
    }
  }

  /** The text is that of a literal, unless it is null. */
  public record Term(String function, List<Integer> operands, SqlType type, Optional<String> text) {
    public boolean is(String other) {
      return function.equals(other);
    }

    /** The method that it calls, if it is a strict function. */
    public Optional<Method> builtin(List<Term> terms) {
      return is(COLUMN)
          ? Optional.empty()
          : Builtins.find(function, Lists.map(operands, operand -> terms.get(operand).type));
    }
  }

  /** One that passes on the first columns of a row. */
  public static Program copying(RowLayout from, RowLayout to) {
    List<Integer> columns = IntStream.range(0, to.size()).boxed().toList();
    List<Term> terms =
        Lists.map(
            columns, i -> new Term(COLUMN, List.of(0, i), from.slot(i).type(), Optional.empty()));
    return new Program(List.of(Argument.of(from)), terms, List.of(), columns, to);
  }

  boolean reads(int argument, int column) {
    return terms.stream()
        .anyMatch(term -> term.is(COLUMN) && term.operands.equals(List.of(argument, column)));
  }

  public boolean callsUserCode() {
    return terms.stream().anyMatch(term -> term.function.startsWith(Form.USER));
  }

  public boolean mayFail() {
    return callsUserCode()
        || terms.stream()
            .anyMatch(term -> term.builtin(terms).filter(Builtins::mayFail).isPresent());
  }
}
