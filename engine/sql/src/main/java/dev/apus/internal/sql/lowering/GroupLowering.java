package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.function.SqlType;
import dev.apus.internal.sql.logical.ClockWindows;
import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Literal;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Windowing;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Folding;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.List;
import java.util.Optional;

/**
 * Lowers a {@code GROUP BY}. One over windows that close gives each result once. Where states can
 * be merged, each batch is aggregated before it is sent.
 */
final class GroupLowering {
  /** What is sent to the keys, and how they take it in. */
  private record Intake(Keyed input, Folding folding) {}

  /** Rows whose first so many columns tell their group, with the folds and the measures' values. */
  private record Measured(Keyed rows, int columns, Folds folds, List<Expr> values) {}

  private final Lowering lowering;
  private final Relation.Grouped grouped;

  GroupLowering(Lowering lowering, Relation.Grouped grouped) {
    this.lowering = lowering;
    this.grouped = grouped;
  }

  Flow lower() {
    Optional<ClockWindows> clock = ClockWindows.of(grouped);
    if (clock.isPresent()) {
      return byClock(clock.get());
    }
    Relation.Unary windows = Windowing.mergeableUnder(grouped).orElse(null);
    if (windows == null) {
      return plain(lowering.lower(grouped.input()));
    }
    Flow rows = lowering.lower(windows.input());
    if (windows instanceof Relation.Hop hop) {
      if (rows.bound(hop.time()).isEmpty()) {
        return plain(projected(lowering.hop(hop, rows)));
      }
      Expr pane = Windowing.end(hop.time(), hop.grid().pane(), hop.grid().offset());
      rows.define(List.of(hop.end()), List.of(pane));
      return windows(projected(rows), hop.end(), Optional.of(hop.grid()));
    }
    Relation.Session session = (Relation.Session) windows;
    if (rows.bound(session.time()).isEmpty()) {
      return plain(projected(lowering.sessions(session, rows)));
    }
    rows.define(List.of(session.start(), session.end()), List.of(session.time(), session.time()));
    return sessions(projected(rows), session);
  }

  private Flow projected(Flow rows) {
    Windowing.projectionsUnder(grouped).forEach(each -> rows.define(each.columns(), each.values()));
    return rows;
  }

  private Flow plain(Flow rows) {
    List<Ref> keys = grouped.keys();
    Optional<Ref> window = rows.windowAmong(keys);
    if (window.isPresent()) {
      return windows(rows, window.get(), Optional.empty());
    }
    Measured measured = measured(rows, keys, List.of(), keys.isEmpty());
    Intake intake = intakeOf(measured, keys, List.of());
    // Of distinct rows, only the first of each is ever given.
    boolean changes = rows.changes() || !grouped.measures().isEmpty() || keys.isEmpty();
    Operator operator =
        new Operator.Aggregate(intake.input.keys(), intake.folding, keys.isEmpty(), !changes);
    return lowering.add(operator, keys, List.of(intake.input), changes, results(measured, intake));
  }

  /** With a grid, the rows have the ends of its panes. */
  private Flow windows(Flow rows, Ref end, Optional<Grid> grid) {
    List<Ref> keys = Lists.filter(grouped.keys(), key -> !key.equals(end));
    Measured measured = measured(rows, keys, List.of(end), /* mayBeEmpty= */ false);
    Flow.TimeBound panes = rows.bound(end).orElseThrow();
    Flow.TimeBound bound = new Flow.TimeBound(panes.lag(), true, grid.orElse(panes.grid()));
    if (measured.folds.merges() && !keys.isEmpty() && ShortWindows.include(bound.grid())) {
      return inBuckets(measured, keys, end, panes, grid).bounded(end, bound);
    }
    Intake intake = intakeOf(measured, keys, List.of(end));
    int width = intake.input.keys();
    Operator operator =
        new Operator.WindowedAggregate(
            width, intake.folding, new EventTime(width, bound.lag()), grid);
    ProgramBuilder results = results(measured, intake).bind(Program.NUMBER, end);
    return lowering.add(operator, keys, List.of(intake.input), false, results).bounded(end, bound);
  }

  /** The keyed step tells a row's windows by its own clock, so their ends are not sent to it. */
  private Flow byClock(ClockWindows windows) {
    Flow rows = lowering.lower(windows.rows());
    if (!windows.rows().columns().contains(windows.end())) {
      // The rows are those below hopping windows. The projections above only pass the end on.
      projected(rows.define(List.of(windows.end()), List.of(new Literal(0L, SqlType.TIMESTAMP))));
    }
    List<Ref> keys = Lists.filter(grouped.keys(), key -> !key.equals(windows.end()));
    Measured measured = measured(rows, keys, List.of(), /* mayBeEmpty= */ false);
    Intake intake = intakeOf(measured, keys, List.of());
    Operator operator =
        new Operator.ClockAggregate(intake.input.keys(), intake.folding, windows.grid());
    ProgramBuilder results = results(measured, intake).bind(Program.NUMBER, windows.end());
    return lowering.add(operator, keys, List.of(intake.input), false, results);
  }

  /** A hopping window merges the results of its panes, as those merge the results of batches. */
  private Flow inBuckets(
      Measured measured, List<Ref> keys, Ref end, Flow.TimeBound panes, Optional<Grid> grid) {
    Folds folds = measured.folds;
    Flow rows = merged(partialsOf(measured, folds.build()), folds, keys, end, panes);
    if (grid.isPresent()) {
      Ref last = lowering.refs.create(SqlType.TIMESTAMP);
      rows.define(List.of(last), List.of(Exprs.shifted(end, -1)));
      List<Ref> columns = Lists.append(Lists.union(keys, folds.partials()), last);
      rows = merged(lowering.hop(rows, columns, last, grid.get(), end), folds, keys, end, panes);
    }
    return rows.define(folds.columns(), folds.partials()).define(resultColumns(), measured.values);
  }

  private Flow merged(Flow partials, Folds folds, List<Ref> keys, Ref end, Flow.TimeBound bound) {
    Keyed input = ShortWindows.seal(lowering.refs, partials, end, keys, folds.partials());
    Operator operator =
        new Operator.BucketAggregate(
            ShortWindows.columnsFor(keys), folds.mergeOf(input), ShortWindows.endWith(bound.lag()));
    return lowering.add(operator, keys, List.of(input), false, input.program()).bounded(end, bound);
  }

  /** Rows are sent one by one, since a batch's late rows could make two sessions overlap. */
  private Flow sessions(Flow rows, Relation.Session session) {
    Measured measured =
        measured(rows, session.partition(), List.of(session.time()), /* mayBeEmpty= */ false);
    Ref start = measured.folds.least(session.time());
    Intake intake = new Intake(measured.rows, measured.folds.build());
    ProgramBuilder results =
        results(measured, intake)
            .bind(Program.NUMBER, session.end())
            .define(List.of(session.start()), List.of(Exprs.coalesce(start, session.end())));
    Flow.TimeBound bound = rows.bound(session.time()).orElseThrow();
    int width = intake.input.keys();
    Operator operator =
        new Operator.SessionAggregate(
            width,
            intake.folding,
            new EventTime(width, bound.lag()),
            session.gap(),
            measured.folds.columns().indexOf(start));
    return lowering
        .add(operator, session.partition(), List.of(intake.input), false, results)
        .bounded(session.end(), bound.ofWindows(null));
  }

  private Measured measured(Flow rows, List<Ref> keys, List<Ref> time, boolean mayBeEmpty) {
    List<Ref> arguments = grouped.measures().stream().flatMap(Measure::uses).toList();
    Keyed input = rows.sealKeyed(keys, time, arguments);
    Folds folds = new Folds(lowering.refs, input, rows.changes(), mayBeEmpty);
    return new Measured(
        input, input.keys() + time.size(), folds, Lists.map(grouped.measures(), folds::add));
  }

  private Intake intakeOf(Measured measured, List<Ref> keys, List<Ref> time) {
    Folds folds = measured.folds;
    Folding folding = folds.build();
    if (!folds.merges()) {
      return new Intake(measured.rows, folding);
    }
    Keyed partials = partialsOf(measured, folding).sealKeyed(keys, time, folds.partials());
    return new Intake(partials, folds.forPartials(folding, partials));
  }

  private Flow partialsOf(Measured measured, Folding folding) {
    return lowering.addToEach(
        new Operator.PartialAggregate(measured.columns, folding),
        measured.rows,
        () ->
            measured
                .rows
                .bindFirst(measured.columns, programOn(measured.rows.layout(), folding), 0)
                .bind(1, 0, measured.folds.partials()));
  }

  /** Begins a program on a key and its state. */
  private ProgramBuilder results(Measured measured, Intake intake) {
    Keyed input = intake.input;
    RowLayout keys = RowLayout.keysOf(List.of(input.layout()), input.keys());
    return input
        .bindFirst(input.keys(), programOn(keys, intake.folding), 0)
        .bind(1, 0, measured.folds.columns())
        .define(resultColumns(), measured.values);
  }

  private List<Ref> resultColumns() {
    return Lists.map(grouped.measures(), Measure::result);
  }

  private static ProgramBuilder programOn(RowLayout first, Folding folding) {
    return new ProgramBuilder(
        List.of(Program.Argument.of(first), Program.Argument.of(folding.state())));
  }
}
