package dev.apus.internal.sql.operator;

import dev.apus.codec.Codec;
import dev.apus.function.Action;
import dev.apus.function.Timers;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;

/** One timer for each key, at the first time that the key waits for. */
final class EarliestTimer {
  private final Timers timers;
  private final ValueState<Long> due;

  /** The action must ask again for whatever it has left. */
  EarliestTimer(OperatorContext context, Action action) {
    timers = context.step().timers();
    due = context.value("due", Codec.LONG);
    context
        .step()
        .onTimer(
            timer -> {
              due.clear();
              action.run();
            });
  }

  void fireBy(long time) {
    long before = due.orElse(Long.MAX_VALUE);
    if (time < before) {
      if (before != Long.MAX_VALUE) {
        timers.cancel(TimeDomain.EVENT_TIME, before);
      }
      timers.set(TimeDomain.EVENT_TIME, time);
      due.set(time);
    }
  }
}
