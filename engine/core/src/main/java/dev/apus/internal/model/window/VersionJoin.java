package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.function.Timers;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.contracts.util.WindowLimits;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.SourcePosition;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import dev.apus.time.TimeDomain;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The as-of join. A record waits until the watermark has passed it, when no earlier version of its
 * key's row can come, and then meets the latest one at or before its time. A key has one timer, for
 * the first thing that it waits for.
 */
public final class VersionJoin<A, B, O> {
  /** Recorded firings are replayed, so this can never change. */
  private static final int ENTRIES_PER_FIRING = 1024;

  /** A row from some time on, or its absence. Of two at one time, the later in its source holds. */
  record Version<B>(Optional<B> row, SourcePosition position) {}

  private final AbstractWiring context;
  private final OrderedMap<Stamp, Version<B>> versions;
  private final OrderedMap<Stamp, A> waiting;
  private final ValueState<Long> dueAt;
  private final Timers timers;
  private final JoinOutput<A, B, O> pairing;
  private final Output<O> out;

  public VersionJoin(
      KeyedContext<?> context,
      Codec<A> records,
      Codec<B> rows,
      JoinOutput<A, B, O> pairing,
      Output<O> out) {
    this.context = (AbstractWiring) context;
    this.pairing = pairing;
    this.out = out;
    Codec<Version<B>> codec =
        Unchecked.cast(Codec.ofRecord(Version.class, Map.of("row", Codec.optionalOf(rows))));
    versions = OrderedMap.register(context, "versions", Stamp.CODEC, codec);
    waiting = OrderedMap.register(context, "waiting", Stamp.CODEC, records);
    dueAt = context.register(States.value("due", Codec.LONG));
    timers = context.timers();
    context.requireEventTime();
    context.onTimer(timer -> fire(timer.time()));
  }

  /** Returns false if the record is late, as does {@link #takeVersion}. */
  public boolean takeRecord(A record) {
    if (isLate()) {
      return false;
    }
    long time = context.eventTime();
    Map.Entry<Stamp, A> last = waiting.before(Stamp.firstAt(time + 1));
    long ordinal = last != null && last.getKey().time() == time ? last.getKey().ordinal() + 1 : 0;
    waiting.put(new Stamp(time, ordinal), record);
    fireBy(time);
    return true;
  }

  public boolean takeVersion(Optional<B> row) {
    if (isLate()) {
      return false;
    }
    Stamp stamp = Stamp.firstAt(context.eventTime());
    SourcePosition position = context.position();
    if (versions.get(stamp).filter(rival -> rival.position.compareTo(position) > 0).isEmpty()) {
      versions.put(stamp, new Version<>(row, position));
    }
    fireBy(stamp.time());
    return true;
  }

  private boolean isLate() {
    return context.isLate() || !WindowLimits.isWithinHorizon(context.eventTime());
  }

  private void fireBy(long time) {
    long before = dueAt.orElse(Long.MAX_VALUE);
    if (time < before) {
      timers.cancel(TimeDomain.EVENT_TIME, before);
      timers.set(TimeDomain.EVENT_TIME, time);
      dueAt.set(time);
    }
  }

  private void fire(long time) {
    dueAt.clear();
    for (Map.Entry<Stamp, A> next : waiting.from(null, ENTRIES_PER_FIRING)) {
      if (next.getKey().time() >= context.watermark()) {
        break;
      }
      waiting.remove(next.getKey());
      join(next.getKey().time(), next.getValue());
    }
    Map.Entry<Stamp, A> next = waiting.first();
    long nextTime = next == null ? Long.MAX_VALUE : next.getKey().time();
    fireBy(nextTime);
    // A version that could not be freed in this firing must not take the output's watermark back.
    fireBy(Math.max(time, freeVersionsBefore(Math.min(nextTime, context.watermark()))));
  }

  private void join(long time, A record) {
    Map.Entry<Stamp, Version<B>> version = versions.before(Stamp.firstAt(time + 1));
    if (version != null && version.getValue().row.isPresent()) {
      out.emitAt(time, pairing.both().apply(record, version.getValue().row.get()));
    } else {
      pairing.firstAlone().ifPresent(alone -> out.emitAt(time, alone.apply(record)));
    }
  }

  /**
   * Frees the versions that no record from a time on can meet, and returns the time after which
   * there is another to free, or {@code Long.MAX_VALUE}.
   */
  private long freeVersionsBefore(long time) {
    for (int freed = 0; ; freed++) {
      List<Map.Entry<Stamp, Version<B>>> oldest = versions.from(null, 2);
      boolean isDelete = !oldest.isEmpty() && oldest.get(0).getValue().row.isEmpty();
      if (!isDelete && oldest.size() < 2) {
        return Long.MAX_VALUE;
      }
      long idleAfter = oldest.get(isDelete ? 0 : 1).getKey().time();
      if (idleAfter >= time || freed == ENTRIES_PER_FIRING) {
        return idleAfter;
      }
      versions.remove(oldest.get(0).getKey());
    }
  }
}
