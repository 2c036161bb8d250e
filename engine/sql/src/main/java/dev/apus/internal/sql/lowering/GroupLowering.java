package dev.apus.internal.sql.lowering;

import dev.apus.internal.sql.logical.Expr;
import dev.apus.internal.sql.logical.Expr.Ref;
import dev.apus.internal.sql.logical.Exprs;
import dev.apus.internal.sql.logical.Grid;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.logical.Relation;
import dev.apus.internal.sql.logical.Windowing;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.internal.sql.physical.Program;
import dev.apus.internal.sql.physical.RowLayout;
import java.util.List;
import java.util.Optional;

/** Lowers a {@code GROUP BY}. One over windows that close gives each result once. */
final class GroupLowering {
  private final Lowering lowering;
  private final Relation.Grouped grouped;

  GroupLowering(Lowering lowering, Relation.Grouped grouped) {
    this.lowering = lowering;
    this.grouped = grouped;
  }

  Flow lower() {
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
    Keyed input = rows.sealKeyed(keys, List.of(), arguments());
    Folds folds = new Folds(lowering.refs, input, rows.changes(), keys.isEmpty());
    ProgramBuilder results = results(input, folds);
    // Of distinct rows, only the first of each is ever given.
    boolean changes = rows.changes() || !grouped.measures().isEmpty() || keys.isEmpty();
    Operator operator =
        new Operator.Aggregate(input.keys(), folds.build(), keys.isEmpty(), !changes);
    return lowering.add(operator, keys, List.of(input), changes, results);
  }

  private Flow windows(Flow rows, Ref end, Optional<Grid> grid) {
    List<Ref> keys = Lists.filter(grouped.keys(), key -> !key.equals(end));
    Keyed input = rows.sealKeyed(keys, List.of(end), arguments());
    Folds folds = new Folds(lowering.refs, input, /* takesBack= */ false, /* mayBeEmpty= */ false);
    ProgramBuilder results = results(input, folds).bind(Program.NUMBER, end);
    Flow.TimeBound bound = rows.bound(end).orElseThrow();
    EventTime time = new EventTime(input.keys(), bound.lag());
    Operator operator = new Operator.WindowedAggregate(input.keys(), folds.build(), time, grid);
    return lowering.add(operator, keys, List.of(input), false, results).bounded(end, bound);
  }

  private Flow sessions(Flow rows, Relation.Session session) {
    Keyed input = rows.sealKeyed(session.partition(), List.of(session.time()), arguments());
    Folds folds = new Folds(lowering.refs, input, /* takesBack= */ false, /* mayBeEmpty= */ false);
    Ref start = folds.least(session.time());
    ProgramBuilder results =
        results(input, folds)
            .bind(Program.NUMBER, session.end())
            .define(List.of(session.start()), List.of(Exprs.coalesce(start, session.end())));
    long lag = rows.bound(session.time()).orElseThrow().lag();
    Operator operator =
        new Operator.SessionAggregate(
            input.keys(),
            folds.build(),
            new EventTime(input.keys(), lag),
            session.gap(),
            folds.columns().indexOf(start));
    return lowering
        .add(operator, session.partition(), List.of(input), false, results)
        .bounded(session.end(), new Flow.TimeBound(lag - 1, /* isWindow= */ true));
  }

  private List<Ref> arguments() {
    return grouped.measures().stream().flatMap(Measure::uses).toList();
  }

  /** Adds the measures to the folds, and begins a program on a key and its state. */
  private ProgramBuilder results(Keyed input, Folds folds) {
    List<Expr> values = Lists.map(grouped.measures(), folds::add);
    RowLayout keys = RowLayout.keysOf(List.of(input.layout()), input.keys());
    ProgramBuilder program =
        new ProgramBuilder(
            List.of(Program.Argument.of(keys), Program.Argument.of(folds.build().state())));
    return input
        .bindFirst(input.keys(), program, 0)
        .bind(1, 0, folds.columns())
        .define(Lists.map(grouped.measures(), Measure::result), values);
  }
}
