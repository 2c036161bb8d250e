package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Extent;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.logical.Ordering;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import dev.apus.internal.sql.physical.RowLayout.Slot;
import dev.apus.internal.sql.physical.SortColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Lowers window functions. A rank that is only wanted up to some number becomes a top-N. */
final class OverLowering {
  private static final List<Measure.Kind> RANKS =
      List.of(Measure.Kind.ROW_NUMBER, Measure.Kind.RANK, Measure.Kind.DENSE_RANK);

  /** A batch seldom has more rows than this for one partition. */
  private static final int MAX_PARTIAL_TOP = 100;

  private final Lowering lowering;

  OverLowering(Lowering lowering) {
    this.lowering = lowering;
  }

  /** The input of a filter, if that limits a rank. */
  Optional<Flow> top(Relation.Filter filter) {
    Relation below = filter.input();
    while (below instanceof Relation.Project project
        && project.values().equals(project.columns())) {
      below = project.input();
    }
    if (!(below instanceof Relation.Over over) || over.measures().size() > 1) {
      return Optional.empty();
    }
    Measure rank = over.measures().get(0).measure();
    OptionalLong limit =
        filter.conditions().stream().flatMapToLong(each -> limitOf(each, rank).stream()).min();
    if (!rank.kind().isRank() || limit.isEmpty()) {
      return Optional.empty();
    }
    Flow rows = lowering.lower(over.input());
    Optional<Ref> window = rows.windowAmong(over.partition());
    if (window.isEmpty() && timeOrder(over, rows).isPresent()) {
      return Optional.of(over(over, rows));
    }
    boolean isTrimmed =
        window.isEmpty()
            && !rows.changes()
            && rank.kind() == Measure.Kind.ROW_NUMBER
            && limit.getAsLong() > 0
            && limit.getAsLong() <= MAX_PARTIAL_TOP;
    Keyed input = sealed(over, isTrimmed ? partialTop(over, rows, (int) limit.getAsLong()) : rows);
    Operator operator =
        new Operator.TopN(
            input.keys(),
            orderOf(over, input),
            rank.kind(),
            Math.max(0, limit.getAsLong()),
            window.map(end -> timeOf(end, rows, input)));
    ProgramBuilder program = input.program().bind(Program.NUMBER, rank.result());
    return Optional.of(add(operator, over, rows, input, window, program));
  }

  Flow over(Relation.Over over) {
    return over(over, lowering.lower(over.input()));
  }

  private Flow partialTop(Relation.Over over, Flow rows, int limit) {
    Keyed input = sealed(over, rows);
    return lowering.addToEach(
        new Operator.PartialTopN(input.keys(), orderOf(over, input), limit), input, input::program);
  }

  private Flow over(Relation.Over over, Flow rows) {
    Keyed input = sealed(over, rows);
    List<Ref> columns = new ArrayList<>(Lists.map(RANKS, unused -> rankColumn()));
    Map<Extent, Folds> frames = new LinkedHashMap<>();
    List<Expr> values = new ArrayList<>();
    for (Relation.Over.Framed framed : over.measures()) {
      Measure measure = framed.measure();
      values.add(
          measure.kind().isRank()
              ? columns.get(RANKS.indexOf(measure.kind()))
              : frames.computeIfAbsent(framed.extent(), each -> foldsOf(each, input)).add(measure));
    }
    List<Slot> slots = new ArrayList<>(Lists.map(columns, each -> new Slot(each.type(), false)));
    List<Operator.Frame> built = new ArrayList<>();
    frames.forEach(
        (extent, folds) -> {
          built.add(new Operator.Frame(extent, folds.build()));
          columns.addAll(folds.columns());
          slots.addAll(built.get(built.size() - 1).folding().state().slots());
        });
    RowLayout results = new RowLayout(List.copyOf(slots), /* isWeighted= */ false);
    ProgramBuilder program =
        new ProgramBuilder(
            List.of(Program.Argument.of(input.layout()), Program.Argument.of(results)));
    input
        .bind(program, 0)
        .bind(1, 0, columns)
        .define(Lists.map(over.measures(), framed -> framed.measure().result()), values);
    Optional<Ref> time = rows.windowAmong(over.partition()).or(() -> timeOrder(over, rows));
    Operator operator =
        new Operator.Over(
            input.keys(),
            orderOf(over, input),
            List.copyOf(built),
            over.measures().stream().anyMatch(framed -> framed.measure().kind().isRank()),
            results,
            time.map(column -> timeOf(column, rows, input)));
    return add(operator, over, rows, input, time, program);
  }

  private Flow add(
      Operator operator,
      Relation.Over over,
      Flow rows,
      Keyed input,
      Optional<Ref> time,
      ProgramBuilder program) {
    Flow result = lowering.add(operator, over.partition(), List.of(input), time.isEmpty(), program);
    time.ifPresent(column -> result.bounded(column, rows.bound(column).orElseThrow()));
    return result;
  }

  private static Keyed sealed(Relation.Over over, Flow rows) {
    return rows.sealKeyed(over.partition(), List.of(), over.input().columns());
  }

  private Ref rankColumn() {
    return lowering.refs.create(SqlType.BIGINT);
  }

  private Folds foldsOf(Extent extent, Keyed input) {
    boolean mayBeEmpty = extent.lower() > 0 || extent.upper() < 0;
    return new Folds(lowering.refs, input, /* takesBack= */ false, mayBeEmpty);
  }

  /** The event time, if rows are sorted by that and no frame looks ahead. */
  private static Optional<Ref> timeOrder(Relation.Over over, Flow rows) {
    return over.order().stream()
        .findFirst()
        .filter(first -> !first.isDescending() && rows.bound(first.column()).isPresent())
        .filter(first -> over.measures().stream().allMatch(each -> each.extent().upper() <= 0))
        .map(Ordering::column);
  }

  private static EventTime timeOf(Ref column, Flow rows, Keyed input) {
    return new EventTime(input.indexOf(column), rows.bound(column).orElseThrow().lag());
  }

  private static List<SortColumn> orderOf(Relation.Over over, Keyed input) {
    return Lists.map(
        over.order(),
        each ->
            new SortColumn(input.indexOf(each.column()), each.isDescending(), each.nullsFirst()));
  }

  /** The greatest rank that passes a condition. */
  private static OptionalLong limitOf(Expr condition, Measure rank) {
    boolean isNegated = condition.is(Exprs.NOT);
    Expr test = isNegated ? ((Call) condition).operand(0) : condition;
    if (!(test.is(Exprs.LESS) || (test.is(Exprs.EQUAL) && !isNegated))) {
      return OptionalLong.empty();
    }
    List<Expr> operands = ((Call) test).operands();
    int place = operands.indexOf(rank.result());
    if (place < 0
        || !(operands.get(1 - place) instanceof Literal literal)
        || !(literal.value() instanceof Long bound)) {
      return OptionalLong.empty();
    }
    if (test.is(Exprs.EQUAL) || (isNegated && place == 1)) {
      return OptionalLong.of(bound);
    }
    return !isNegated && place == 0
        ? OptionalLong.of(Math.max(1, bound) - 1)
        : OptionalLong.empty();
  }
}
