package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.internal.model.window.JoinOutput;
import dev.apus.internal.model.window.VersionJoin;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/**
 * A stream whose records meet the row that their key had at their event time. It comes from {@link
 * KeyedStream#joinAsOf}. Its step is Swift, so its function must be deterministic.
 */
public final class AsOfJoin<K, A, B> {
  private final KeyedStream<K, A> records;
  private final KeyedStream<K, B> versions;
  private final Predicate<? super B> deletes;

  AsOfJoin(KeyedStream<K, A> records, KeyedStream<K, B> versions, Predicate<? super B> deletes) {
    this.records = records;
    this.versions = versions;
    this.deletes = deletes;
  }

  /** A result for each record whose key had a row. */
  public <O> JoinStream<O, A, B> inner(String name, Codec<O> codec, BiFunction<A, B, O> function) {
    return step(name, codec, JoinOutput.inner(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> JoinStream<O, A, B> inner(String name, Class<O> type, BiFunction<A, B, O> function) {
    return inner(name, Codec.of(type), function);
  }

  /** A result for each record, with the row if there was one. */
  public <O> JoinStream<O, A, B> leftOuter(
      String name, Codec<O> codec, BiFunction<A, Optional<B>, O> function) {
    return step(name, codec, JoinOutput.left(function));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <O> JoinStream<O, A, B> leftOuter(
      String name, Class<O> type, BiFunction<A, Optional<B>, O> function) {
    return leftOuter(name, Codec.of(type), function);
  }

  private <O> JoinStream<O, A, B> step(String name, Codec<O> codec, JoinOutput<A, B, O> pairing) {
    return JoinStream.of(
        records,
        versions,
        records.windowStep(name, "the version at each time"),
        codec,
        (context, out) -> {
          VersionJoin<A, B, O> join =
              new VersionJoin<>(context, records.routed.codec, versions.routed.codec, pairing, out);
          return new JoinStream.Takers<>(
              join::takeRecord,
              version ->
                  join.takeVersion(
                      deletes.test(version) ? Optional.empty() : Optional.of(version)));
        });
  }
}
