package dev.apus.benchmarks.apus;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.benchmarks.apus.ApusGeneratorSource.Event;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.benchmarks.workload.Sweep;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.stream.Stream;

/** An open engine whose job counts a fixed number of updates to each key, and never finishes. */
public final class ApusCounterJob implements AutoCloseable {
  private static final ValueSpec<Long> COUNT = States.value("count", Codec.LONG);

  private final int keys;
  private final long updatesPerKey;
  private final CountWorkload workload;
  private final Engine engine;
  private final Job job;

  /** Starts the job, or continues the one in the folder. */
  public ApusCounterJob(Path folder, int keys, long updatesPerKey) {
    this.keys = keys;
    this.updatesPerKey = updatesPerKey;
    workload = new CountWorkload(Sweep.rounds(keys, updatesPerKey));
    engine = Engine.embedded(folder);
    job = engine.start(Jobs.counting(workload, /* isBounded= */ false, ApusCounterJob::count));
  }

  /** Leaves a drained and checked job in an empty folder. */
  public static void fill(Path folder, int keys, long updatesPerKey) {
    try (ApusCounterJob counter = new ApusCounterJob(folder, keys, updatesPerKey)) {
      counter.readAllAndDrain();
      counter.verifyOutputs();
    }
  }

  public void readAllAndDrain() {
    job.catchUp();
    Jobs.awaitUnbroken(job);
  }

  /** Checks that this start of the job published the output of every update. */
  public void verifyOutputs() {
    workload.verify();
  }

  /** Queries one key, and checks that it has had all its updates. */
  public void verifyKey(long key) {
    verifyCount(key, job.query(Jobs.STEP, COUNT, key).toCompletableFuture().join().orElse(0L));
  }

  /** Checks that the state has each key once, with all its updates. */
  public void verifyState() {
    BitSet seen = new BitSet(keys);
    try (Stream<KeyValue<Long, Long>> entries = job.scan(Jobs.STEP, COUNT, Codec.LONG)) {
      entries.forEach(
          entry -> {
            int key = Math.toIntExact(entry.key());
            if (key >= keys || seen.get(key)) {
              throw new IllegalStateException("Key " + key + " is unknown, or is there twice.");
            }
            seen.set(key);
            verifyCount(key, entry.value());
          });
    }
    if (seen.cardinality() != keys) {
      throw new IllegalStateException("Key " + seen.nextClearBit(0) + " has no state.");
    }
  }

  /** Checks that a continued job has its state, and did not get it by reading its input again. */
  public void verifyRestored() {
    readAllAndDrain();
    verifyState();
    if (workload.published() != 0) {
      throw new IllegalStateException(workload.published() + " outputs were published again.");
    }
  }

  @Override
  public void close() {
    engine.close();
  }

  private void verifyCount(long key, long count) {
    if (count != updatesPerKey) {
      throw new IllegalStateException(
          "Key %d has a count of %d, not %d.".formatted(key, count, updatesPerKey));
    }
  }

  private static Handler<Event> count(KeyedContext<Long> context, Output<KeyCount> out) {
    ValueState<Long> state = context.register(COUNT);
    return event -> {
      long count = state.orElse(0L) + 1;
      state.set(count);
      out.emit(new KeyCount(event.key(), count));
    };
  }
}
