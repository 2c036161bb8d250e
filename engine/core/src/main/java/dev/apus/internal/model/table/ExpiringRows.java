package dev.apus.internal.model.table;

import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Timers;
import dev.apus.internal.contracts.util.Times;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.contracts.util.WindowLimits;
import dev.apus.internal.model.graph.KeyRun;
import dev.apus.state.States;
import dev.apus.state.TimeToLive;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import java.util.Optional;

/**
 * As {@link LatestRows}, where a row is deleted some time after its key's last record. State with a
 * time to live would go without a change being sent.
 */
public final class ExpiringRows<K, V> implements Handler<KeyRun> {
  private final KeyedContext<K> context;
  private final RowWriter<K, V> table;
  private final TimeToLive life;
  private final ValueState<Long> expiry;
  private final Timers timers;

  public ExpiringRows(KeyedContext<K> context, RowWriter<K, V> table, TimeToLive life) {
    this.context = context;
    this.table = table;
    this.life = life;
    expiry = context.register(States.value("expiry", Codec.LONG));
    timers = context.timers();
    context.onTimer(timer -> expire(timer.time()));
    if (life.domain() == TimeDomain.EVENT_TIME) {
      context.requireEventTime();
    }
  }

  /** A key has one timer, which is put off only when it fires. */
  @Override
  public void handle(KeyRun run) {
    long now = life.domain() == TimeDomain.EVENT_TIME ? run.latestTime() : context.now();
    long until = Math.min(Times.plus(now, life.duration().toMillis()), WindowLimits.HORIZON);
    Optional<Long> before = expiry.get();
    if (before.isEmpty()) {
      timers.set(life.domain(), until);
    }
    expiry.set(Math.max(until, before.orElse(until)));
    table.set(context.key(), Unchecked.<V>cast(run.get(run.size() - 1)));
  }

  private void expire(long time) {
    long until = expiry.orElse(time);
    if (until > time) {
      timers.set(life.domain(), until);
    } else {
      expiry.clear();
      table.set(context.key(), null);
    }
  }
}
