package dev.apus;

import dev.apus.JoinStream.Takers;
import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.internal.contracts.util.DurationLimits;
import dev.apus.internal.model.window.IntervalJoin;
import dev.apus.internal.model.window.JoinOutput;
import dev.apus.internal.model.window.RecordBuffer;
import dev.apus.internal.model.window.TimeWindows;
import dev.apus.internal.model.window.WindowJoin;
import dev.apus.internal.model.window.WindowPolicy;
import dev.apus.time.Windows;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Two keyed streams whose records are partners if they have one key and are close in event time. It
 * comes from {@link KeyedStream#join}. A join's step is Swift, so its function must be
 * deterministic.
 */
public final class Join<K, A, B> {
  private final KeyedStream<K, A> first;
  private final KeyedStream<K, B> second;
  private final @Nullable Windows windows;
  private final IntervalJoin.Bounds bounds;

  Join(KeyedStream<K, A> first, KeyedStream<K, B> second, Duration lower, Duration upper) {
    this.first = first;
    this.second = second;
    windows = null;
    bounds =
        new IntervalJoin.Bounds(
            DurationLimits.millis("A join's lower bound", lower),
            DurationLimits.millis("A join's upper bound", upper));
    if (bounds.lower() > bounds.upper()) {
      throw new ApusException(
          "A join from %s to %s is empty. Give the lower bound first.".formatted(lower, upper));
    }
  }

  Join(KeyedStream<K, A> first, KeyedStream<K, B> second, Windows windows) {
    this.first = first;
    this.second = second;
    this.windows = windows;
    bounds = new IntervalJoin.Bounds(0, 0);
  }

  /** A result for each pair of partners. */
  public <O> JoinStream<O, A, B> inner(String name, Codec<O> codec, BiFunction<A, B, O> function) {
    return step(name, codec, JoinOutput.inner(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> JoinStream<O, A, B> inner(String name, Class<O> type, BiFunction<A, B, O> function) {
    return inner(name, Codec.of(type), function);
  }

  /**
   * Also a result for each record of the first stream that gets no partner, once that is certain.
   */
  public <O> JoinStream<O, A, B> leftOuter(
      String name, Codec<O> codec, BiFunction<A, Optional<B>, O> function) {
    return step(name, codec, JoinOutput.left(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> JoinStream<O, A, B> leftOuter(
      String name, Class<O> type, BiFunction<A, Optional<B>, O> function) {
    return leftOuter(name, Codec.of(type), function);
  }

  /** As {@link #leftOuter}, for the second stream. */
  public <O> JoinStream<O, A, B> rightOuter(
      String name, Codec<O> codec, BiFunction<Optional<A>, B, O> function) {
    return step(
        name,
        codec,
        new JoinOutput<>(
            (a, b) -> function.apply(Optional.of(a), b),
            Optional.empty(),
            Optional.of(b -> function.apply(Optional.empty(), b))));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> JoinStream<O, A, B> rightOuter(
      String name, Class<O> type, BiFunction<Optional<A>, B, O> function) {
    return rightOuter(name, Codec.of(type), function);
  }

  /** As {@link #leftOuter}, for both streams. */
  public <O> JoinStream<O, A, B> fullOuter(
      String name, Codec<O> codec, BiFunction<Optional<A>, Optional<B>, O> function) {
    return step(
        name,
        codec,
        new JoinOutput<>(
            (a, b) -> function.apply(Optional.of(a), Optional.of(b)),
            Optional.of(a -> function.apply(Optional.of(a), Optional.empty())),
            Optional.of(b -> function.apply(Optional.empty(), Optional.of(b)))));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> JoinStream<O, A, B> fullOuter(
      String name, Class<O> type, BiFunction<Optional<A>, Optional<B>, O> function) {
    return fullOuter(name, Codec.of(type), function);
  }

  private <O> JoinStream<O, A, B> step(String name, Codec<O> codec, JoinOutput<A, B, O> pairing) {
    String span =
        windows != null
            ? windows.toString()
            : Duration.ofMillis(bounds.lower()) + " to " + Duration.ofMillis(bounds.upper());
    String kind =
        (pairing.firstAlone().isPresent() ? ", left" : "")
            + (pairing.secondAlone().isPresent() ? ", right" : "");
    return JoinStream.of(
        first,
        second,
        first.windowStep(name, span + kind),
        codec,
        (context, out) ->
            windows == null
                ? byInterval(context, pairing, out)
                : byWindow(windows, context, pairing, out));
  }

  private <O> Takers<A, B> byInterval(
      KeyedContext<K> context, JoinOutput<A, B, O> pairing, Output<O> out) {
    IntervalJoin<A, B, O> join =
        new IntervalJoin<>(context, bounds, first.routed.codec, second.routed.codec, pairing, out);
    return new Takers<>(join::takeFirst, join::takeSecond);
  }

  private <O> Takers<A, B> byWindow(
      Windows shared, KeyedContext<K> context, JoinOutput<A, B, O> pairing, Output<O> out) {
    TimeWindows<JoinOutput.Side<A, B>, ?> join =
        WindowPolicy.of(shared)
            .setUp(
                context,
                new RecordBuffer<>(
                    context,
                    "records",
                    JoinOutput.Side.codec(first.routed.codec, second.routed.codec)),
                new WindowJoin<>(context, pairing, out));
    return new Takers<>(
        a -> join.take(new JoinOutput.Side<>(Optional.of(a), Optional.empty())),
        b -> join.take(new JoinOutput.Side<>(Optional.empty(), Optional.of(b))));
  }
}
