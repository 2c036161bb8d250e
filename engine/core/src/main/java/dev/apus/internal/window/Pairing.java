package dev.apus.internal.window;

import dev.apus.codec.Codec;
import dev.apus.internal.state.Erased;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What a join makes of its records.
 *
 * @param firstAlone present if a record of the first stream that has no partner gives a result
 */
public record Pairing<A, B, O>(
    BiFunction<A, B, O> both,
    Optional<Function<A, O>> firstAlone,
    Optional<Function<B, O>> secondAlone) {
  /** A record of either stream, as a window join holds it. */
  public record Side<A, B>(Optional<A> first, Optional<B> second) {
    public static <A, B> Codec<Side<A, B>> codec(Codec<A> first, Codec<B> second) {
      return Erased.cast(
          Codec.ofRecord(
              Side.class,
              Map.of("first", Codec.optionalOf(first), "second", Codec.optionalOf(second))));
    }
  }

  /** Joins all that one window holds. */
  public void pairAll(List<Side<A, B>> records, Consumer<O> out) {
    List<A> firsts = records.stream().flatMap(side -> side.first.stream()).toList();
    List<B> seconds = records.stream().flatMap(side -> side.second.stream()).toList();
    firsts.forEach(first -> seconds.forEach(second -> out.accept(both.apply(first, second))));
    if (seconds.isEmpty()) {
      firstAlone.ifPresent(alone -> firsts.stream().map(alone).forEach(out));
    }
    if (firsts.isEmpty()) {
      secondAlone.ifPresent(alone -> seconds.stream().map(alone).forEach(out));
    }
  }
}
