package dev.apus;

import dev.apus.function.Outlet;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.time.Watermarks;
import java.util.function.Function;

/** The output of a source, and that source's options. */
public final class SourceStream<T> extends DataStream<T> {
  private final StepBuilder step;
  private final Outlet<T> main;

  SourceStream(Pipeline pipeline, StepBuilder step, Outlet<T> main) {
    super(pipeline, main.codec(), step.output(main));
    this.step = step;
    this.main = main;
  }

  /** Gives the records an event time, which timers, windows and joins need. */
  public SourceStream<T> watermarks(Watermarks<? super T> watermarks) {
    step.watermarks(watermarks);
    return this;
  }

  /** Limits reading, over all subtasks. Reading again after a crash does not count. */
  public SourceStream<T> atMost(double recordsPerSecond) {
    step.rate(recordsPerSecond);
    return this;
  }

  /** See {@link Computation#parallelism}. */
  public SourceStream<T> parallelism(int subtasks) {
    step.parallelism(subtasks);
    return this;
  }

  /** See {@link SwiftMap#version}. */
  public SourceStream<T> version(int version) {
    step.version(version);
    return this;
  }

  /**
   * See {@link Outlet#withHashIds}. It is for a {@link SwiftOrderedSource}, which has a function.
   */
  public SourceStream<T> withHashIds() {
    step.redeclare(main.withHashIds());
    return this;
  }

  /** See {@link Outlet#withIds}. */
  public SourceStream<T> withIds(Function<? super T, String> suffix) {
    step.redeclare(main.withIds(suffix));
    return this;
  }

  /** Goes on past input that cannot be made into records, which is then only counted. */
  public SourceStream<T> droppingRejected() {
    step.dropRejected();
    return this;
  }

  /**
   * The input that could not be made into records. If nothing reads this, the first such input
   * drains the job and then fails it, unless the source is {@link #droppingRejected}.
   */
  public DataStream<BadRecord> rejected() {
    return new DataStream<>(pipeline, BadRecord.CODEC, step.deadLetters());
  }

  /**
   * The way into this {@linkplain Pipeline#inbox inbox} of a running job.
   *
   * @throws ApusException if this source is no inbox
   */
  public Inbox<T> in(Job job) {
    return job.inbox(step.name(), codec);
  }
}
