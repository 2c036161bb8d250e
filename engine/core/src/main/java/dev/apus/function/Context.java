package dev.apus.function;

import dev.apus.state.OperatorSpec;
import dev.apus.time.TimeDomain;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/**
 * A step's view of the subtask that it runs in. Handles are obtained while the step is set up; the
 * rest describes the current call. A subtask makes one call at a time, so its code needs no locks.
 */
public interface Context {
  /** The handle of state that all records of this subtask share. */
  <S> S register(OperatorSpec<S> spec);

  /** The handle of a further output. */
  <T> Output<T> output(Outlet<T> outlet);

  /**
   * A handle that gives the id of the current record, which is the same after any crash. Ids are
   * only built for steps that ask for them.
   */
  Supplier<String> ids();

  /** Refuses the pipeline unless every input, a broadcast one apart, has event time. */
  void requireEventTime();

  /** Runs when the subtask has recovered, before its first call. State can be read, not written. */
  void onOpen(Action action);

  /**
   * Runs once in each subtask when the job is new, rescaled or changed, or has shared out its union
   * state: after {@link #onOpen}, and as a call that may write operator state. A Transform that
   * handles timers may emit from it to the outputs that depend on its timers.
   */
  void onNewGeneration(Action action);

  /** Runs when the subtask stops, unless its process is killed. */
  void onClose(Action action);

  /** This subtask's number, from 0. */
  int subtask();

  int parallelism();

  /** The event time of the current record or timer, in epoch milliseconds. */
  long eventTime();

  /**
   * The event time before which all is held to have arrived: {@code Long.MIN_VALUE} at first, and
   * {@code Long.MAX_VALUE} at the end of the input.
   */
  long watermark();

  /** Whether the current record is behind its own partition's watermark, or this step's. */
  boolean isLate();

  /** Processing time in epoch milliseconds. Unlike the wall clock, it replays. */
  long now();

  /** {@link #eventTime} or {@link #now}, as an instant. */
  default Instant time(TimeDomain domain) {
    return Instant.ofEpochMilli(domain == TimeDomain.EVENT_TIME ? eventTime() : now());
  }

  /** Random numbers for the current call that replay. */
  RandomGenerator random();

  /** Undoes the current call when it returns, and makes a dead letter of its record. */
  void reject(String reason);
}
