package dev.apus.internal.sql.lowering;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sql.function.Builtins;
import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Puts a program together from expressions, in which equal parts become one term. */
final class ProgramBuilder {
  private static final int MAX_SHARED_PARTS = 16;

  private final List<Program.Argument> arguments;
  private final List<Program.Term> terms = new ArrayList<>();
  private final Map<Program.Term, Integer> indexes = new HashMap<>();
  private final List<Integer> conditions = new ArrayList<>();

  /** The terms that the conditions show not to be null. */
  private final Set<Integer> present = new HashSet<>();

  private final Map<Ref, Integer> columns = new HashMap<>();

  /** The term that is true if no argument is absent, or -1. */
  private int allGiven = -1;

  ProgramBuilder(List<Program.Argument> arguments) {
    this.arguments = arguments;
  }

  /** Gives a column of an argument its name. */
  ProgramBuilder bind(int argument, int index, Ref column) {
    columns.put(column, term(Program.COLUMN, List.of(argument, index), column.type()));
    return this;
  }

  /** Names the columns of an argument, from an index on. */
  ProgramBuilder bind(int argument, int from, List<Ref> named) {
    IntStream.range(0, named.size()).forEach(i -> bind(argument, from + i, named.get(i)));
    return this;
  }

  /** Names {@link Program#NUMBER} or {@link Program#WEIGHT}. */
  ProgramBuilder bind(String parameter, Ref column) {
    columns.put(column, term(parameter, List.of(), column.type()));
    return this;
  }

  /** Defines columns, all in terms of those before. */
  ProgramBuilder define(List<Ref> defined, List<? extends Expr> values) {
    List<Integer> added = Lists.map(values, this::add);
    IntStream.range(0, defined.size()).forEach(i -> columns.put(defined.get(i), added.get(i)));
    return this;
  }

  /** Says that where a column is true, even the optional arguments are there. */
  ProgramBuilder givenIf(Ref column) {
    allGiven = add(column);
    return this;
  }

  ProgramBuilder require(List<Expr> all) {
    for (Expr condition : all) {
      boolean isKnown =
          condition.is(Exprs.NOT)
              && ((Call) condition).operand(0) instanceof Call test
              && test.is(Form.IS_NULL)
              && !isNullable(test.operand(0));
      if (!isKnown) {
        conditions.add(add(condition));
        Exprs.neededBy(condition).forEach(column -> present.add(add(column)));
      }
    }
    return this;
  }

  boolean isNullable(Expr value) {
    int term = add(value);
    return nullability()[term];
  }

  RowLayout layoutOf(List<? extends Expr> values, boolean isWeighted) {
    List<Integer> outputs = Lists.map(values, this::add);
    boolean[] nullable = nullability();
    return new RowLayout(
        Lists.zip(values, outputs, (value, term) -> new Slot(value.type(), nullable[term])),
        isWeighted);
  }

  /** A program with only the terms that it needs, so that those which do the same are equal. */
  Program build(List<? extends Expr> values, RowLayout result) {
    List<Integer> outputs = Lists.map(values, this::add);
    List<Program.Term> used = new ArrayList<>();
    Map<Integer, Integer> moved = new HashMap<>();
    List<Integer> tests = Lists.map(conditions, term -> keep(term, used, moved));
    List<Integer> results = Lists.map(outputs, term -> keep(term, used, moved));
    return new Program(arguments, List.copyOf(used), tests, results, result);
  }

  private int keep(int index, List<Program.Term> used, Map<Integer, Integer> moved) {
    Integer known = moved.get(index);
    if (known != null) {
      return known;
    }
    Program.Term term = terms.get(index);
    List<Integer> operands =
        term.is(Program.COLUMN)
            ? term.operands()
            : Lists.map(term.operands(), operand -> keep(operand, used, moved));
    moved.put(index, used.size());
    used.add(new Program.Term(term.function(), operands, term.type(), term.text()));
    return used.size() - 1;
  }

  private int add(Expr value) {
    if (value instanceof Ref column) {
      return requireNonNull(columns.get(column), () -> "Nothing defines " + column);
    }
    if (value instanceof Literal literal) {
      Optional<String> text = Optional.ofNullable(literal.value()).map(Object::toString);
      return term(new Program.Term(Program.LITERAL, List.of(), value.type(), text));
    }
    Call call = (Call) value;
    if (call.is("splitIndex")
        && call.operand(1) instanceof Literal separator
        && !"".equals(separator.value())
        && call.operand(2) instanceof Literal literal
        && literal.value() instanceof Long index
        && index >= 0
        && index <= MAX_SHARED_PARTS) {
      return part(add(call.operand(0)), add(separator), index);
    }
    return call.is(Form.NOW)
        ? term(Program.NUMBER, List.of(), call.type())
        : term(call.function(), Lists.map(call.operands(), this::add), call.type());
  }

  /** Each separator is found by a term of its own, which the other parts of the text share. */
  private int part(int text, int separator, long index) {
    int start = add(Exprs.number(0));
    for (int passed = 0; passed < index; passed++) {
      start = term("nextPart", List.of(text, separator, start), SqlType.BIGINT);
    }
    int next = term("nextPart", List.of(text, separator, start), SqlType.BIGINT);
    return term("partBetween", List.of(text, separator, start, next), SqlType.TEXT);
  }

  private int term(String function, List<Integer> operands, SqlType type) {
    return term(new Program.Term(function, operands, type, Optional.empty()));
  }

  private int term(Program.Term term) {
    if (indexes.putIfAbsent(term, terms.size()) == null) {
      terms.add(term);
    }
    return requireNonNull(indexes.get(term));
  }

  private boolean[] nullability() {
    boolean[] nullable = new boolean[terms.size()];
    for (int i = 0; i < nullable.length; i++) {
      nullable[i] = !present.contains(i) && mayBeNull(terms.get(i), nullable);
    }
    return nullable;
  }

  private boolean mayBeNull(Program.Term term, boolean[] nullable) {
    List<Integer> operands = term.operands();
    int last = operands.size() - 1;
    return switch (term.function()) {
      case Program.COLUMN -> {
        Program.Argument argument = arguments.get(operands.get(0));
        yield (argument.isOptional() && !conditions.contains(allGiven))
            || argument.layout().slot(operands.get(1)).isNullable();
      }
      case Program.LITERAL -> term.text().isEmpty();
      case Form.IS_NULL, Form.SAME -> false;
      case Form.COALESCE, Form.LEAST, Form.GREATEST ->
          operands.stream().allMatch(operand -> nullable[operand]);
      case Form.CASE ->
          IntStream.rangeClosed(0, last)
              .anyMatch(i -> (i % 2 == 1 || i == last) && nullable[operands.get(i)]);
      default ->
          operands.stream().anyMatch(operand -> nullable[operand])
              || term.function().startsWith(Form.USER)
              || term.builtin(terms).filter(Builtins::mayGiveNull).isPresent();
    };
  }
}
