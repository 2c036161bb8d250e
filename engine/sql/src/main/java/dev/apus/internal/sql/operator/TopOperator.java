package dev.apus.internal.sql.operator;

import dev.apus.function.Timers;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.logical.Measure;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.time.TimeDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * See {@link Operator.TopN}. Where rows only come, it keeps just the top. Where they may go, it
 * keeps them all, so that the next can enter.
 */
final class TopOperator {
  private static final int ROWS_PER_READ = 1024;

  private final OperatorContext context;
  private final Operator.TopN top;
  private final RowOrder peers;
  private final RowOrder order;

  TopOperator(OperatorContext context, Operator.TopN top) {
    this.context = context;
    this.top = top;
    peers = new RowOrder(context.inputs().get(0), top.order());
    order = RowOrder.total(context.inputs().get(0), top.order());
  }

  void setUp() {
    context.wiring().takeLongTurns();
    if (context.inputs().get(0).isWeighted()) {
      SortedRows rows = new SortedRows(context, "rows", 0, top.order());
      context.onRun(
          run -> {
            List<Tuple> before = firstOf(rows);
            FewRows.consolidated(OperatorContext.rowsOf(run, 0), context.tuples(0))
                .forEach(rows::add);
            give(before, firstOf(rows));
          });
    } else if (top.limit() == 1 && top.rank() == Measure.Kind.ROW_NUMBER && !top.isTimed()) {
      ValueHandle<Tuple> first = context.value("first", context.tuples(0));
      context.onRun(run -> keepFirst(run, first));
    } else {
      keepTop(context.step().register(States.list("top", context.tuples(0))));
    }
  }

  private void keepFirst(KeyRun run, ValueHandle<Tuple> stored) {
    Tuple before = stored.orNull();
    Tuple best = null;
    for (int i = 0; i < run.size(); i++) {
      Tuple row = (Tuple) run.get(i);
      Tuple rival = best == null ? before : best;
      best = rival == null || order.compare(row, rival) < 0 ? row : best;
    }
    if (best != null) {
      stored.set(best);
      context.out().emit(best, null, 1, 1);
      if (before != null) {
        context.out().emit(before, null, 1, -1);
      }
    }
  }

  private void keepTop(ListState<Tuple> stored) {
    EventTime window = top.window().orElse(null);
    Timers timers = window == null ? null : context.step().timers();
    context.onRun(
        run -> {
          List<Tuple> before = stored.get();
          List<Tuple> after = withRun(before, run);
          if (after.equals(before)) {
            return;
          }
          stored.set(after);
          if (window == null || timers == null) {
            give(before, after);
          } else if (before.isEmpty()) {
            timers.set(
                TimeDomain.EVENT_TIME, window.closing(after.get(0).getLong(window.column())));
          }
        });
    if (window != null) {
      context
          .step()
          .onTimer(
              timer -> {
                give(List.of(), stored.get());
                stored.clear();
              });
    }
  }

  private List<Tuple> withRun(List<Tuple> before, KeyRun run) {
    List<Tuple> rows = new ArrayList<>(before);
    // A row that comes after the last of a full top cannot enter it.
    Tuple last = isFull(before) ? before.get(before.size() - 1) : null;
    for (int i = 0; i < run.size(); i++) {
      Tuple row = context.timely(run, i);
      if (row != null && (last == null || peers.compare(row, last) <= 0)) {
        rows.add(row);
        if (rows.size() - before.size()
                > 2 * Math.min(top.limit(), Integer.MAX_VALUE) + before.size()
            && top.rank() == Measure.Kind.ROW_NUMBER) {
          cut(rows);
          last = rows.isEmpty() ? null : rows.get(rows.size() - 1);
        }
      }
    }
    cut(rows);
    return rows;
  }

  private boolean isFull(List<Tuple> rows) {
    return !rows.isEmpty() && rows.size() >= top.limit() && top.rank() != Measure.Kind.DENSE_RANK;
  }

  private void cut(List<Tuple> rows) {
    rows.sort(order);
    Ranks ranks = new Ranks(peers, 0, 0);
    int kept = 0;
    while (kept < rows.size() && ranks.next(rows.get(kept)).get(top.rank()) <= top.limit()) {
      kept++;
    }
    rows.subList(kept, rows.size()).clear();
  }

  private List<Tuple> firstOf(SortedRows rows) {
    List<Tuple> first = new ArrayList<>();
    Ranks ranks = new Ranks(peers, 0, 0);
    int count = (int) Math.min(top.limit(), ROWS_PER_READ) + 1;
    for (List<StoredRow> page = rows.after(null, count);
        !page.isEmpty();
        page = rows.after(page.get(page.size() - 1), count)) {
      for (StoredRow stored : page) {
        for (long copy = 0; copy < stored.weight(); copy++) {
          if (ranks.next(stored.row()).get(top.rank()) > top.limit()) {
            return first;
          }
          first.add(stored.row());
        }
      }
    }
    return first;
  }

  private void give(List<Tuple> before, List<Tuple> after) {
    Ranks oldRanks = new Ranks(peers, 0, 0);
    Ranks newRanks = new Ranks(peers, 0, 0);
    for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
      long was = i < before.size() ? oldRanks.next(before.get(i)).get(top.rank()) : 0;
      long is = i < after.size() ? newRanks.next(after.get(i)).get(top.rank()) : 0;
      if (was == is && before.get(i).equals(after.get(i))) {
        continue;
      }
      if (was > 0) {
        context.out().emit(before.get(i), null, was, -1);
      }
      if (is > 0) {
        context.out().emit(after.get(i), null, is, 1);
      }
    }
  }
}
