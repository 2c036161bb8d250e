package dev.apus.internal.sql.operator;

import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.code.TupleClass;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import java.util.ArrayList;
import java.util.List;

/** See {@link Operator.Sessions}. Without event time, a change makes it go over its partition. */
final class SessionsOperator {
  private final OperatorContext context;
  private final Operator.Sessions sessions;
  private final SortedRows rows;
  private final TupleClass bounds = TupleClass.of(Operator.Sessions.BOUNDS);

  SessionsOperator(OperatorContext context, Operator.Sessions sessions) {
    this.context = context;
    this.sessions = sessions;
    rows = SortedRows.byTime(context, 0, sessions.keys());
  }

  void setUp() {
    if (sessions.time().isPresent()) {
      new Closing(sessions.time().get()).setUp();
      return;
    }
    context.wiring().takeLongTurns();
    context.onRun(
        run -> {
          all().forEach(session -> give(session, RowCollector.OWN_TIME, -1));
          OperatorContext.rowsOf(run, 0).forEach(rows::add);
          all().forEach(session -> give(session, RowCollector.OWN_TIME, 1));
        });
  }

  /** The rows of each session. */
  private List<List<StoredRow>> all() {
    List<List<StoredRow>> found = new ArrayList<>();
    long end = Long.MIN_VALUE;
    for (StoredRow stored : Lists.filter(rows.all(), each -> each.weight() > 0)) {
      if (timeOf(stored.row()) >= end) {
        found.add(new ArrayList<>());
      }
      found.get(found.size() - 1).add(stored);
      end = timeOf(stored.row()) + sessions.gap();
    }
    return found;
  }

  private void give(List<StoredRow> session, long time, long sign) {
    Tuple both = bounds.create(timeOf(session.get(0).row()), endOf(session));
    session.forEach(each -> context.out().emitAt(time, each.row(), both, 0, sign * each.weight()));
  }

  private long endOf(List<StoredRow> session) {
    return timeOf(session.get(session.size() - 1).row()) + sessions.gap();
  }

  private long timeOf(Tuple row) {
    return row.getLong(sessions.keys());
  }

  /** Gives sessions as the watermark passes their ends. */
  private final class Closing {
    private final EventTime time;
    private final EarliestTimer timer = new EarliestTimer(context, this::fire);

    Closing(EventTime time) {
      this.time = time;
    }

    void setUp() {
      context.onRun(
          run -> {
            for (int i = 0; i < run.size(); i++) {
              Tuple row = context.timely(run, i);
              if (row != null) {
                rows.add(row);
                timer.fireBy(time.closing(timeOf(row) + sessions.gap() - 1));
              }
            }
          });
    }

    private void fire() {
      for (List<StoredRow> session : all()) {
        long closing = time.closing(endOf(session) - 1);
        if (closing >= context.step().watermark()) {
          timer.fireBy(closing);
          return;
        }
        give(session, closing, 1);
        session.forEach(rows::remove);
      }
    }
  }
}
