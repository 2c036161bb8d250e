package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.function.Form;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Call;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Shift;
import dev.apus.internal.sql.logical.Unsupported;
import dev.apus.internal.sql.logical.Windowing;
import dev.apus.internal.sql.physical.Feed;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a relation, as the steps that they come from and what is done to them since. Those
 * projections and filters run within the steps, once it is known what the next one needs.
 */
final class Flow {
  /**
   * How the watermark follows a column: see {@link EventTime}.
   *
   * @param isWindow whether the column is the end of a window
   * @param grid that of the windows, if they have one
   */
  record TimeBound(long lag, boolean isWindow, @Nullable Grid grid) {
    /** That of an event time. */
    static final TimeBound EXACT = new TimeBound(0, /* isWindow= */ false, null);

    /** That of the ends of windows over this column. */
    TimeBound ofWindows(@Nullable Grid windows) {
      return new TimeBound(lag - 1, /* isWindow= */ true, windows);
    }

    TimeBound withLag(long other) {
      return new TimeBound(other, isWindow, grid);
    }

    /** That of a column which is so many microseconds later. */
    TimeBound shifted(long micros) {
      return new TimeBound(
          lag - micros,
          isWindow,
          grid == null ? null : new Grid(grid.slide(), grid.size(), grid.offset() + micros));
    }

    /** One that holds for the values of both. */
    TimeBound or(TimeBound other) {
      return new TimeBound(
          Math.max(lag, other.lag),
          isWindow && other.isWindow,
          Objects.equals(grid, other.grid) ? grid : null);
    }
  }

  private record Branch(int step, ProgramBuilder program) {}

  private final Steps steps;
  private final List<Branch> branches;
  private final Map<Ref, TimeBound> bounds = new HashMap<>();

  Flow(Steps steps, int step, ProgramBuilder program) {
    this(steps, List.of(new Branch(step, program)));
  }

  private Flow(Steps steps, List<Branch> branches) {
    this.steps = steps;
    this.branches = branches;
  }

  static Flow union(List<Flow> flows, List<Ref> columns) {
    Flow all =
        new Flow(
            flows.get(0).steps, flows.stream().flatMap(each -> each.branches.stream()).toList());
    for (Ref column : columns) {
      List<TimeBound> own = flows.stream().flatMap(each -> each.bound(column).stream()).toList();
      if (own.size() == flows.size()) {
        all.bounded(column, own.stream().reduce(TimeBound::or).orElseThrow());
      }
    }
    return all;
  }

  boolean changes() {
    return branches.stream().anyMatch(branch -> steps.get(branch.step).changes());
  }

  Flow bounded(Ref column, TimeBound bound) {
    bounds.put(column, bound);
    return this;
  }

  Optional<TimeBound> bound(Expr value) {
    if (value instanceof Call call && call.is(Windowing.EDGE)) {
      return bound(call.operand(0)).map(time -> time.ofWindows(Windowing.gridOf(call)));
    }
    return Shift.of(value)
        .flatMap(
            shift ->
                Optional.ofNullable(bounds.get(shift.column()))
                    .map(own -> own.shifted(shift.micros())));
  }

  /** The first of some columns that is the end of a window. */
  Optional<Ref> windowAmong(List<Ref> columns) {
    return columns.stream()
        .filter(column -> bound(column).filter(TimeBound::isWindow).isPresent())
        .findFirst();
  }

  Flow define(List<Ref> columns, List<? extends Expr> values) {
    checkClock(values);
    List<Optional<TimeBound>> defined = Lists.map(values, this::bound);
    for (int i = 0; i < columns.size(); i++) {
      Ref column = columns.get(i);
      defined.get(i).ifPresentOrElse(own -> bounds.put(column, own), () -> bounds.remove(column));
    }
    branches.forEach(branch -> branch.program.define(columns, values));
    return this;
  }

  Flow filter(List<Expr> conditions) {
    checkClock(conditions);
    branches.forEach(branch -> branch.program.require(conditions));
    return this;
  }

  /** Ends the programs, so that they give these values. */
  Feed seal(List<? extends Expr> values) {
    RowLayout layout =
        branches.stream()
            .map(branch -> branch.program.layoutOf(values, changes()))
            .reduce(RowLayout::admitting)
            .orElseThrow();
    return new Feed(
        Lists.map(branches, each -> steps.output(each.step, each.program.build(values, layout))),
        layout);
  }

  /** As {@link #seal}, for a keyed step. A value that is asked for twice is sent once. */
  Keyed sealKeyed(List<? extends Expr> keys, List<? extends Expr> placed, List<Ref> others) {
    List<Expr> key = keys.isEmpty() ? List.of(Exprs.number(0)) : List.copyOf(keys);
    List<Expr> front = Lists.concat(key, placed);
    List<Expr> values =
        Lists.concat(
            front, others.stream().distinct().filter(each -> !front.contains(each)).toList());
    return new Keyed(seal(values), key.size(), values);
  }

  /** A row that is taken back would get another time than it had. */
  private void checkClock(List<? extends Expr> values) {
    if (values.stream().flatMap(Expr::parts).anyMatch(part -> part.is(Form.NOW))
        && (changes()
            || !branches.stream()
                .allMatch(each -> steps.get(each.step).operator() instanceof Operator.Scan))) {
      throw new Unsupported(
          "PROCTIME",
          "PROCTIME() is only known where a stream is read. Select it in a subquery on that stream alone.");
    }
  }
}
