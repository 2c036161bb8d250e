package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import java.util.function.BiFunction;

/**
 * The results of a {@link Join} or an {@link AsOfJoin}. Its late records are counted even if they
 * are not read.
 */
public final class JoinStream<O, A, B> extends StepStream<O> {
  /** Returns false if the record is late. */
  interface Taker<T> {
    boolean take(T record) throws Exception;
  }

  record Takers<A, B>(Taker<A> first, Taker<B> second) {}

  private final Outlet<A> lateFirst;
  private final Outlet<B> lateSecond;

  private JoinStream(StepStream<O> results, Outlet<A> lateFirst, Outlet<B> lateSecond) {
    super(results);
    this.lateFirst = lateFirst;
    this.lateSecond = lateSecond;
  }

  static <K, O, A, B> JoinStream<O, A, B> of(
      KeyedStream<K, A> first,
      KeyedStream<K, B> second,
      SwiftMap<K> step,
      Codec<O> codec,
      BiFunction<KeyedContext<K>, Output<O>, Takers<A, B>> setUp) {
    Outlet<A> lateFirst = WindowStream.lateOutlet("late.first", first.routed.codec);
    Outlet<B> lateSecond = WindowStream.lateOutlet("late.second", second.routed.codec);
    StepStream<O> results =
        first
            .connect(second)
            .through(
                step,
                codec,
                (context, out) -> {
                  Takers<A, B> takers = setUp.apply(context, out);
                  return CoProcessor.handlers(
                      orLate(takers.first, context.output(lateFirst)),
                      orLate(takers.second, context.output(lateSecond)));
                });
    return new JoinStream<>(results, lateFirst, lateSecond);
  }

  /** The records of the first stream that came too late to be joined. */
  public DataStream<A> lateFirst() {
    return output(lateFirst);
  }

  /** Likewise for the second stream. */
  public DataStream<B> lateSecond() {
    return output(lateSecond);
  }

  @Override
  public JoinStream<O, A, B> parallelism(int subtasks) {
    super.parallelism(subtasks);
    return this;
  }

  @Override
  public JoinStream<O, A, B> version(int version) {
    super.version(version);
    return this;
  }

  private static <T> Handler<T> orLate(Taker<T> taker, Output<T> late) {
    return record -> {
      if (!taker.take(record)) {
        late.emit(record);
      }
    };
  }
}
