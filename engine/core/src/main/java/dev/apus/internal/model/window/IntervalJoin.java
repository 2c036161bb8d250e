package dev.apus.internal.model.window;

import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.function.Timers;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.contracts.util.WindowLimits;
import dev.apus.time.TimeDomain;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Joins records whose times are close. Each is paired with those of the other stream that came
 * before it, and is held until the watermark shows that no partner can come.
 */
public final class IntervalJoin<A, B, O> {
  /** How much later than a record its partners are, at least and at most, in milliseconds. */
  public record Bounds(long lower, long upper) {
    Bounds reversed() {
      return new Bounds(-upper, -lower);
    }

    long patience() {
      return Math.max(0, upper);
    }
  }

  record Held<T>(T record, boolean awaitsPartner) {}

  private record Half<T, O>(
      RecordBuffer<Held<T>> buffer, Bounds bounds, Optional<Function<T, O>> alone) {}

  private final KeyedContext<?> context;
  private final Timers timers;
  private final Output<O> out;
  private final BiFunction<A, B, O> both;
  private final Half<A, O> first;
  private final Half<B, O> second;

  public IntervalJoin(
      KeyedContext<?> context,
      Bounds bounds,
      Codec<A> firsts,
      Codec<B> seconds,
      JoinOutput<A, B, O> pairing,
      Output<O> out) {
    this.context = context;
    this.out = out;
    timers = context.timers();
    both = pairing.both();
    first =
        new Half<>(
            new RecordBuffer<>(context, "first", held(firsts)), bounds, pairing.firstAlone());
    second =
        new Half<>(
            new RecordBuffer<>(context, "second", held(seconds)),
            bounds.reversed(),
            pairing.secondAlone());
    context.requireEventTime();
    context.onTimer(
        timer -> {
          release(first, timer.time());
          release(second, timer.time());
        });
  }

  /** Returns false if the record is late, as does {@link #takeSecond}. */
  public boolean takeFirst(A record) {
    return take(record, first, second, both);
  }

  public boolean takeSecond(B record) {
    return take(record, second, first, (own, partner) -> both.apply(partner, own));
  }

  private <T, P> boolean take(
      T record, Half<T, O> own, Half<P, O> other, BiFunction<T, P, O> join) {
    long time = context.eventTime();
    if (context.isLate() || !WindowLimits.isWithinHorizon(time)) {
      return false;
    }
    List<Map.Entry<Stamp, Held<P>>> partners =
        other.buffer.entries(time + own.bounds.lower, time + own.bounds.upper + 1);
    own.buffer.add(time, time, new Held<>(record, own.alone.isPresent() && partners.isEmpty()));
    timers.set(TimeDomain.EVENT_TIME, time + own.bounds.patience());
    for (Map.Entry<Stamp, Held<P>> partner : partners) {
      Held<P> held = partner.getValue();
      if (held.awaitsPartner) {
        other.buffer.replace(partner.getKey(), new Held<>(held.record, false));
      }
      out.emitAt(Math.max(time, partner.getKey().time()), join.apply(record, held.record));
    }
    return true;
  }

  private <T> void release(Half<T, O> half, long passed) {
    long edge = passed - half.bounds.patience() + 1;
    for (Held<T> held : half.buffer.read(Long.MIN_VALUE, edge).orElse(List.of())) {
      if (held.awaitsPartner) {
        half.alone.ifPresent(alone -> out.emit(alone.apply(held.record)));
      }
    }
    half.buffer.dropBefore(edge);
  }

  private static <T> Codec<Held<T>> held(Codec<T> records) {
    return Unchecked.cast(Codec.ofRecord(Held.class, Map.of("record", records)));
  }
}
