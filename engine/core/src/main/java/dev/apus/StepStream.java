package dev.apus;

import dev.apus.function.Context;
import dev.apus.function.Dependency;
import dev.apus.function.Outlet;
import dev.apus.internal.model.builder.StepBuilder;
import java.util.function.Function;

/** The main output of a step, and that step's options. */
public sealed class StepStream<T> extends DataStream<T>
    permits WindowStream, JoinStream, ValueStream {
  final StepBuilder step;
  private Outlet<T> main;

  StepStream(Pipeline pipeline, StepBuilder step, Outlet<T> main) {
    super(pipeline, main.codec(), step.output(main));
    this.step = step;
    this.main = main;
  }

  StepStream(StepStream<T> same) {
    this(same.pipeline, same.step, same.main);
  }

  /** See {@link Computation#parallelism}. */
  public StepStream<T> parallelism(int subtasks) {
    step.parallelism(subtasks);
    return this;
  }

  /** See {@link Computation#retries}. */
  public StepStream<T> retries(int retries) {
    step.retries(retries);
    return this;
  }

  /** See {@link SwiftMap#version}. */
  public StepStream<T> version(int version) {
    step.version(version);
    return this;
  }

  /** See {@link Outlet#dependingOn}. */
  public StepStream<T> dependingOn(Dependency first, Dependency... others) {
    return redeclare(main.dependingOn(first, others));
  }

  /** See {@link Outlet#withHashIds}. */
  public StepStream<T> withHashIds() {
    return redeclare(main.withHashIds());
  }

  /** See {@link Outlet#withIds}. */
  public StepStream<T> withIds(Function<? super T, String> suffix) {
    return redeclare(main.withIds(suffix));
  }

  /** A further output, which the step's code gets from {@link Context#output}. */
  public <S> DataStream<S> output(Outlet<S> outlet) {
    return new DataStream<>(pipeline, outlet.codec(), step.output(outlet));
  }

  /** See {@link Computation#deadLetters}. */
  public DataStream<BadRecord> deadLetters() {
    return new DataStream<>(pipeline, BadRecord.CODEC, step.deadLetters());
  }

  private StepStream<T> redeclare(Outlet<T> changed) {
    main = changed;
    step.redeclare(changed);
    return this;
  }
}
