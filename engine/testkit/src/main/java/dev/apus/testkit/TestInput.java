package dev.apus.testkit;

import dev.apus.ApusException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * One partition of a source under test. Each call returns when the job has done all that it can.
 */
public final class TestInput<T> {
  private final PipelineDriver driver;
  private final MemorySource source;
  private final int partition;

  TestInput(PipelineDriver driver, MemorySource source, int partition) {
    this.driver = driver;
    this.source = source;
    this.partition = partition;
  }

  /** Another partition of the same source; see {@link TestSettings#withPartitions}. */
  public TestInput<T> partition(int number) {
    return new TestInput<>(driver, source, number);
  }

  /** Sends records one at a time, so that the job crashes between them. */
  @SafeVarargs
  public final TestInput<T> send(T... records) {
    for (T record : records) {
      sendTogether(Collections.singletonList(record));
    }
    return this;
  }

  /** Sends records as one input, which the job reads in batches. */
  public TestInput<T> sendTogether(List<? extends T> records) {
    driver.feed(() -> source.add(partition, records));
    return this;
  }

  /** Sends input that the source cannot make into a record, and so reports as rejected. */
  public TestInput<T> sendUnreadable(String text, String reason) {
    driver.feed(() -> source.addRejected(partition, reason, text));
    return this;
  }

  /**
   * Moves this partition's watermark on, with no record. The job goes by its slowest partition;
   * {@link PipelineDriver#setWatermark} moves them all.
   *
   * @throws ApusException if the watermark is later already, or the source has none
   */
  public TestInput<T> setWatermark(Instant time) {
    driver.feed(() -> driver.watermarks.set(source, partition, time));
    return this;
  }

  /** Ends this partition, which then holds no watermark back. */
  public void end() {
    driver.feed(() -> source.end(partition));
  }
}
