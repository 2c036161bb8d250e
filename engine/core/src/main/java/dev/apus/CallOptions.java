package dev.apus;

import java.time.Duration;

/** How {@link DataStream#callAsync} makes its calls. Each {@code with} method gives a copy. */
public final class CallOptions {
  private static final CallOptions DEFAULTS =
      new CallOptions(64, Duration.ofSeconds(10), 2, Duration.ofMillis(100));

  private final int concurrency;
  private final Duration timeout;
  private final int retries;
  private final Duration backOff;

  private CallOptions(int concurrency, Duration timeout, int retries, Duration backOff) {
    this.concurrency = concurrency;
    this.timeout = timeout;
    this.retries = retries;
    this.backOff = backOff;
  }

  public static CallOptions defaults() {
    return DEFAULTS;
  }

  /** How many records of one subtask may have a call under way, or wait to try again (64). */
  public CallOptions withConcurrency(int calls) {
    if (calls < 1) {
      throw new ApusException("The concurrency cannot be " + calls + ". Give 1 or more.");
    }
    return new CallOptions(calls, timeout, retries, backOff);
  }

  /** How long one try may take (10 seconds). Its stage is then cancelled, if it is a future. */
  public CallOptions withTimeout(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new ApusException("The time-out cannot be " + limit + ". Give a positive duration.");
    }
    return new CallOptions(concurrency, limit, retries, backOff);
  }

  /**
   * How often a call that fails or times out is made again (2). Tries in an outage do not count.
   *
   * @param firstPause before the first retry (100 ms). It doubles each time, up to 64 times this
   */
  public CallOptions withRetries(int times, Duration firstPause) {
    if (times < 0 || firstPause.isNegative()) {
      throw new ApusException(
          "There cannot be %d retries after a pause of %s. Give 0 or more of each."
              .formatted(times, firstPause));
    }
    return new CallOptions(concurrency, timeout, times, firstPause);
  }

  public int concurrency() {
    return concurrency;
  }

  public Duration timeout() {
    return timeout;
  }

  public int retries() {
    return retries;
  }

  /** The pause before the first retry. */
  public Duration backOff() {
    return backOff;
  }
}
