package dev.apus.checks;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.KeyedState;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.connector.Sinks;
import dev.apus.state.SortedMapSpec;
import dev.apus.state.SortedMapState;
import dev.apus.state.States;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * A fixture's backup, and the job that was restored from it and then repaired. As {@link
 * StoredJob}, it may only change as a user's program could.
 */
final class StoredRepairs {
  static final String JOB = "repaired";
  static final String BACKUPS = "backups";

  private static final SortedMapSpec<Long, Integer> SEEN =
      States.sortedMap("seen", Long.class, Integer.class);

  private final Pipeline pipeline = Pipeline.named(JOB).parallelism(1);
  private final SourceStream<Long> numbers = pipeline.inbox("numbers", Long.class);
  private final KeyedState<String, Map<Long, Integer>> seen;
  private final Semaphore delivered = new Semaphore(0);

  /** Each number is stored with the version that saw it. */
  StoredRepairs(int version) {
    KeyedStream<String, Long> all = numbers.keyBy(number -> "all");
    seen = all.state(SEEN);
    all.swift(
            "see",
            Long.class,
            (context, out) -> {
              SortedMapState<Long, Integer> map = context.register(SEEN);
              return number -> {
                map.put(number, version);
                out.emit(number);
              };
            })
        .version(version)
        .sink("out", Sinks.delivering(Long.class, delivery -> delivered.release()));
    pipeline.acceptLossOrRepeats("see", 2);
  }

  /** Backs the first version up while it has a record under way. */
  static void backUp(Path backups) throws IOException {
    StoredRepairs first = new StoredRepairs(1);
    try (Engine engine = Engine.embedded(Files.createTempDirectory("apus-fixture-"))) {
      Job job = engine.start(first.pipeline);
      first.numbers.in(job).sendAndWait(-7L, "producer", 1);
      first.delivered.acquireUninterruptibly();
      Engine.await(job.backUp(backups));
    }
  }

  static void repair(Engine engine) {
    StoredRepairs second = new StoredRepairs(2);
    try (Job job = engine.start(second.pipeline)) {
      second.seen.in(job).set("other", Map.of(1L, 0));
    }
    if (engine.journal().affected(JOB).isEmpty()) {
      throw new IllegalStateException("The backup came too late. Write the fixture again.");
    }
  }

  /** Repeats the stored send, makes another, and returns what the job has seen. */
  static Map<Long, Integer> goOn(Engine engine) {
    StoredRepairs second = new StoredRepairs(2);
    try (Job job = engine.start(second.pipeline)) {
      second.numbers.in(job).sendAndWait(99L, "producer", 1);
      second.numbers.in(job).sendAndWait(300L, "producer", 2);
      job.catchUpAndWait();
      return second.seen.in(job).get("all").orElseThrow();
    }
  }
}
