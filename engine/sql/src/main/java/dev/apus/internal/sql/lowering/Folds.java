package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.logical.Refs;
import dev.apus.internal.sql.physical.Folding;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Takes aggregate functions apart into sums and extremes, which are the columns of a state. */
final class Folds {
  /** What an accumulator takes in: a value with a weight, where a condition holds. */
  private record Intake(@Nullable Distinct set, Expr value, Expr condition, Expr weight) {}

  /** The merge is of the state itself, and of a copy in which each column has another name. */
  private record Accumulator(
      Ref column, Ref other, boolean isNullable, @Nullable Distinct set, Expr next, Expr merged) {}

  /** A set of values while it is put together. */
  private record Distinct(Ref column, Ref value, List<Integer> filters, List<Ref> weights) {}

  private final Refs refs;
  private final Keyed input;
  private final boolean takesBack;
  private final boolean mayBeEmpty;
  private final Ref weight;
  private final Map<List<Object>, Accumulator> accumulators = new LinkedHashMap<>();
  private final Map<Ref, Distinct> sets = new LinkedHashMap<>();
  private final Accumulator rows;

  /**
   * Begins with a state that only counts rows.
   *
   * @param mayBeEmpty whether a result may be asked of no rows
   */
  Folds(Refs refs, Keyed input, boolean takesBack, boolean mayBeEmpty) {
    this.refs = refs;
    this.input = input;
    this.takesBack = takesBack;
    this.mayBeEmpty = mayBeEmpty;
    weight = refs.create(SqlType.BIGINT);
    sum(new Intake(null, Exprs.TRUE, Exprs.TRUE, weight), Exprs.number(1));
    rows = accumulators.values().iterator().next();
  }

  /** Adds what a function needs to the state, and returns its result in terms of that. */
  Expr add(Measure measure) {
    Intake intake = intakeOf(measure);
    boolean isCertain = !mayBeEmpty && hasEveryRow(measure);
    return switch (measure.kind()) {
      case COUNT -> count(intake);
      case SUM -> ifAny(intake, isCertain, total(intake));
      case AVG -> ifAny(intake, isCertain, mean(intake));
      case VAR_POP -> ifAny(intake, isCertain, variance(intake, count(intake)));
      case VAR_SAMP -> {
        Expr fewer = Exprs.call("minus", SqlType.BIGINT, count(intake), Exprs.number(1));
        yield Exprs.when(Exprs.isPositive(fewer), variance(intake, fewer));
      }
      case MIN -> certain(extreme(intake, Form.LEAST), isCertain);
      case MAX -> certain(extreme(intake, Form.GREATEST), isCertain);
      case FIRST, LAST -> certain(edge(intake, measure.kind()), isCertain);
      default -> throw new IllegalArgumentException(measure.kind() + " is no aggregate");
    };
  }

  /** The columns of the state. */
  List<Ref> columns() {
    return Lists.map(accumulators.values(), Accumulator::column);
  }

  /** The columns of a partial result, which is a state on its way to another. */
  List<Ref> partials() {
    return Lists.map(accumulators.values(), Accumulator::other);
  }

  /** Whether two states make one, which those with sets of values do not. */
  boolean merges() {
    return sets.isEmpty();
  }

  /** The column with the least of some values, in rows that only come. */
  Ref least(Ref value) {
    return extreme(new Intake(null, value, Exprs.TRUE, weight), Form.LEAST);
  }

  Folding build() {
    Collection<Accumulator> all = accumulators.values();
    RowLayout state =
        new RowLayout(Lists.map(all, each -> new Slot(each.column.type(), each.isNullable)), false);
    ProgramBuilder add = input.bind(program(state, input.layout()), 1).bind(Program.WEIGHT, weight);
    ProgramBuilder merge = program(state, state).bind(1, 0, partials());
    return new Folding(
        state,
        add.build(nextFrom(null), state),
        merge.build(merged(), state),
        Lists.map(sets.values(), set -> build(set, state)));
  }

  /** What {@link #build} gave, for rows that are {@linkplain #partials partial results}. */
  Folding forPartials(Folding whole, Keyed partials) {
    Program add =
        partials.bind(program(whole.state(), partials.layout()), 1).build(merged(), whole.state());
    return new Folding(whole.state(), add, whole.merge(), List.of());
  }

  /** Makes one such row of two, which agree in the columns before their states. */
  Program mergeOf(Keyed partials) {
    Program.Argument row = Program.Argument.of(partials.layout());
    int shared = partials.values().size() - accumulators.size();
    return partials
        .bind(new ProgramBuilder(List.of(row, row)), 1)
        .bind(0, shared, columns())
        .build(Lists.concat(partials.values().subList(0, shared), merged()), partials.layout());
  }

  private List<Expr> merged() {
    return Lists.map(accumulators.values(), Accumulator::merged);
  }

  private Folding.ValueSet build(Distinct set, RowLayout state) {
    List<Ref> columns = Lists.concat(List.of(set.value), set.weights);
    RowLayout entry =
        new RowLayout(Lists.map(columns, each -> new Slot(each.type(), false)), false);
    return new Folding.ValueSet(
        input.indexOf(set.column),
        List.copyOf(set.filters),
        entry,
        program(state, entry).bind(1, 0, columns).build(nextFrom(set), state),
        List.copyOf(accumulators.keySet()).indexOf(List.of(Form.LEAST, set.value)),
        List.copyOf(accumulators.keySet()).indexOf(List.of(Form.GREATEST, set.value)));
  }

  private ProgramBuilder program(RowLayout state, RowLayout second) {
    return new ProgramBuilder(List.of(Program.Argument.of(state), Program.Argument.of(second)))
        .bind(0, 0, columns());
  }

  private List<Expr> nextFrom(@Nullable Distinct set) {
    return Lists.map(
        accumulators.values(), each -> Objects.equals(each.set, set) ? each.next : each.column);
  }

  private Intake intakeOf(Measure measure) {
    Ref value = measure.argument();
    Ref filter = measure.filter();
    boolean isExtreme = measure.kind() == Measure.Kind.MIN || measure.kind() == Measure.Kind.MAX;
    if (value != null && (isExtreme ? takesBack : measure.isDistinct())) {
      Distinct set =
          sets.computeIfAbsent(
              value,
              unused ->
                  new Distinct(
                      value,
                      refs.create(value.type()),
                      new ArrayList<>(List.of(-1)),
                      new ArrayList<>(List.of(refs.create(SqlType.BIGINT)))));
      int column = filter == null ? -1 : input.indexOf(filter);
      if (!set.filters.contains(column)) {
        set.filters.add(column);
        set.weights.add(refs.create(SqlType.BIGINT));
      }
      return new Intake(set, set.value, Exprs.TRUE, set.weights.get(set.filters.indexOf(column)));
    }
    Expr condition =
        Exprs.and(
            List.of(
                filter == null ? Exprs.TRUE : filter,
                value != null && isNullable(value) ? Exprs.isNotNull(value) : Exprs.TRUE));
    return new Intake(null, value == null ? Exprs.TRUE : value, condition, weight);
  }

  private boolean hasEveryRow(Measure measure) {
    return measure.filter() == null
        && (measure.argument() == null || !isNullable(measure.argument()));
  }

  private boolean isNullable(Ref column) {
    return input.layout().slot(input.indexOf(column)).isNullable();
  }

  private Expr ifAny(Intake intake, boolean isCertain, Expr result) {
    return isCertain ? result : Exprs.when(Exprs.isPositive(count(intake)), result);
  }

  /** Shows that a column which starts as null has a value by the time that it is read. */
  private static Expr certain(Ref column, boolean isCertain) {
    SqlType type = column.type();
    return isCertain ? Exprs.coalesce(column, new Literal(type.parse("0"), type)) : column;
  }

  private Ref count(Intake intake) {
    return sum(intake, Exprs.number(1));
  }

  private Expr total(Intake intake) {
    Expr value = intake.value;
    return switch (value.type()) {
      case DECIMAL -> sum(intake, value);
      case DOUBLE -> {
        Expr finite = takesBack ? nearest(sum(intake, exact(value))) : sum(intake, value);
        yield Exprs.call(
            "checkedTotal", SqlType.DOUBLE, Lists.concat(List.of(finite), infinities(intake)));
      }
      default -> Exprs.call("total", value.type(), halves(intake));
    };
  }

  private Expr mean(Intake intake) {
    SqlType type = intake.value.type();
    if (type == SqlType.DECIMAL) {
      return Exprs.call("divide", type, total(intake), exact(count(intake)));
    }
    Expr sum =
        type == SqlType.DOUBLE
            ? total(intake)
            : nearest(Exprs.call("exactTotal", SqlType.DECIMAL, halves(intake)));
    return Exprs.call(
        "divide", SqlType.DOUBLE, sum, Exprs.call("toDouble", SqlType.DOUBLE, count(intake)));
  }

  private Expr variance(Intake intake, Expr divisor) {
    Expr value = exact(intake.value);
    Ref squares = sum(intake, Exprs.call("times", SqlType.DECIMAL, value, value));
    Expr variance =
        Exprs.call("variance", SqlType.DOUBLE, count(intake), sum(intake, value), squares, divisor);
    return intake.value.type() == SqlType.DOUBLE
        ? Exprs.when(
            Exprs.or(Lists.map(infinities(intake), Exprs::isPositive)),
            new Literal(Double.NaN, SqlType.DOUBLE),
            variance)
        : variance;
  }

  private List<Expr> halves(Intake intake) {
    return sumsOf(intake, List.of("highHalf", "lowHalf"));
  }

  private List<Expr> infinities(Intake intake) {
    return sumsOf(intake, List.of("aboveAll", "belowAll"));
  }

  private List<Expr> sumsOf(Intake intake, List<String> functions) {
    return Lists.map(
        functions, each -> sum(intake, Exprs.call(each, SqlType.BIGINT, intake.value)));
  }

  private static Expr exact(Expr number) {
    String function = number.type() == SqlType.DOUBLE ? "finitePart" : "toDecimal";
    return number.type() == SqlType.DECIMAL
        ? number
        : Exprs.call(function, SqlType.DECIMAL, number);
  }

  private static Expr nearest(Expr exact) {
    return Exprs.call("nearestDouble", SqlType.DOUBLE, exact);
  }

  private Ref sum(Intake intake, Expr term) {
    SqlType type = term.type();
    return accumulator(
        List.of(term, intake.condition, intake.weight),
        type,
        (own, other) ->
            new Accumulator(
                own,
                other,
                /* isNullable= */ false,
                intake.set,
                Exprs.when(
                    intake.condition,
                    Exprs.call("accumulate", type, own, term, intake.weight),
                    own),
                Exprs.call("accumulate", type, own, other, Exprs.number(1))));
  }

  /** The operator itself sets the extreme of a set. */
  private Ref extreme(Intake intake, String form) {
    SqlType type = intake.value.type();
    return accumulator(
        List.of(form, intake.value),
        type,
        (own, other) ->
            new Accumulator(
                own,
                other,
                /* isNullable= */ true,
                null,
                intake.set != null ? own : Exprs.call(form, type, own, intake.value),
                Exprs.call(form, type, own, other)));
  }

  private Ref edge(Intake intake, Measure.Kind kind) {
    boolean isFirst = kind == Measure.Kind.FIRST;
    Expr value = intake.value;
    return accumulator(
        List.of(kind, value),
        value.type(),
        (own, other) ->
            new Accumulator(
                own,
                other,
                /* isNullable= */ true,
                null,
                isFirst ? Exprs.when(Exprs.isPositive(rows.column), own, value) : value,
                isFirst
                    ? Exprs.when(Exprs.isPositive(rows.column), own, other)
                    : Exprs.when(Exprs.isPositive(rows.other), other, own)));
  }

  private Ref accumulator(
      List<Object> identity, SqlType type, BiFunction<Ref, Ref, Accumulator> create) {
    return accumulators.computeIfAbsent(
            identity, unused -> create.apply(refs.create(type), refs.create(type)))
        .column;
  }
}
