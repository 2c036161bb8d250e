package dev.apus.benchmarks.apus;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.benchmarks.apus.ApusGeneratorSource.Event;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.benchmarks.workload.Sweep;
import dev.apus.codec.Codec;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.States;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/** Appends each record's round to its key's list, which is emptied first if it is full. */
public final class ApusAppendJob {
  private static final ListSpec<Long> ROUNDS = States.list("rounds", Codec.LONG);

  private final CountWorkload workload;
  private final int longest;

  public ApusAppendJob(int lists, int longest) {
    workload = new CountWorkload(Sweep.endless(lists), longest);
    this.longest = longest;
  }

  public CountWorkload workload() {
    return workload;
  }

  /** Runs until the input ends, and then checks every element of every list. */
  public void run(Path folder) {
    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(Jobs.counting(workload, /* isBounded= */ true, this::append));
      Jobs.awaitUnbroken(job);
      int[] appends = workload.input().recordsByKey();
      for (int key = 0; key < appends.length; key++) {
        verifyList(job, key, appends[key]);
      }
    }
  }

  private Handler<Event> append(KeyedContext<Long> context, Output<KeyCount> out) {
    ListState<Long> list = context.register(ROUNDS);
    return event -> {
      long round = (long) event.value();
      if (round % longest == 0) {
        list.clear();
      }
      list.add(round);
      out.emit(new KeyCount(event.key(), list.size()));
    };
  }

  private void verifyList(Job job, long key, long appends) {
    long lastEmptied = (appends - 1) / longest * longest;
    List<Long> expected = LongStream.range(lastEmptied, appends).boxed().toList();
    List<Long> stored =
        job.query(Jobs.STEP, ROUNDS, key).toCompletableFuture().join().orElse(List.of());
    if (!stored.equals(expected)) {
      throw new IllegalStateException(
          "The list of key %d, with %d elements, is not the rounds from %d to %d."
              .formatted(key, stored.size(), lastEmptied, appends - 1));
    }
  }
}
