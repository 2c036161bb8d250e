package dev.apus.internal.sql.operator;

import dev.apus.internal.model.graph.KeyRun;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.physical.Operator;
import java.util.function.Function;

/** See {@link Operator.SessionAggregate}. Sessions that only touch stay apart. */
final class SessionAggregateOperator {
  private final OperatorContext context;
  private final Operator.SessionAggregate sessions;
  private final Folder folder;

  /** Each session's state, by its end. */
  private final Timeline<Tuple> open;

  private final EarliestTimer timer;
  private final Function<Object, Tuple> keys;

  SessionAggregateOperator(OperatorContext context, Operator.SessionAggregate sessions) {
    this.context = context;
    this.sessions = sessions;
    folder = new Folder(context, sessions.folding());
    open = context.step().register(Timeline.of("sessions", folder.states));
    timer = new EarliestTimer(context, this::close);
    keys = context.keys().asTuple();
  }

  void setUp() {
    context.onRun(this::take);
  }

  /** The rows that follow each other closely are added up before the stored sessions are sought. */
  private void take(KeyRun run) {
    Tuple state = folder.empty;
    long start = Long.MAX_VALUE;
    long end = Long.MIN_VALUE;
    for (int i = 0; i < run.size(); i++) {
      Tuple row = context.timely(run, i);
      if (row == null) {
        continue;
      }
      long time = row.getLong(sessions.time().column());
      if (time >= end || time + sessions.gap() <= start) {
        store(state, end);
        state = folder.empty;
        start = time;
        end = time;
      }
      state = folder.add(state, row);
      start = Math.min(start, time);
      end = Math.max(end, time + sessions.gap());
    }
    store(state, end);
  }

  private void store(Tuple state, long end) {
    if (Folder.rowsIn(state) == 0) {
      return;
    }
    Tuple merged = state;
    long last = end;
    for (long other = open.firstFrom(startOf(state) + 1);
        other != Timeline.NONE && startOf(open.at(other)) < end;
        other = open.firstFrom(other)) {
      merged = folder.merge(open.at(other), merged);
      last = Math.max(last, other);
      open.remove(other);
    }
    open.put(last, merged);
    timer.fireBy(closing(last));
  }

  private void close() {
    for (long end = open.firstFrom(Long.MIN_VALUE);
        end != Timeline.NONE;
        end = open.firstFrom(end)) {
      if (closing(end) >= context.step().watermark()) {
        timer.fireBy(closing(end));
        return;
      }
      context.out().emitAt(closing(end), keys.apply(context.step().key()), open.at(end), end, 1);
      open.remove(end);
    }
  }

  private long startOf(Tuple state) {
    return state.getLong(sessions.start());
  }

  private long closing(long end) {
    return sessions.time().closing(end - 1);
  }
}
