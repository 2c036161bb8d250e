package dev.apus.benchmarks.cases;

import dev.apus.benchmarks.apus.ApusCounterJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The time from opening an engine to its first answer. Each case makes and restarts every history,
 * and reports only its own, so that a long one does not get the warmer JVM.
 */
record Restart(String name, History history) implements Case {
  private static final int KEYS = 100;
  private static final int RESTARTS = 7;

  /** What the job did before it was drained. */
  enum History {
    TEN_THOUSAND(10_000),
    TEN_MILLION(10_000_000);

    private final int updatesPerKey;

    History(int updates) {
      updatesPerKey = updates / KEYS;
    }
  }

  @Override
  public String unit() {
    return "ms";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    for (History each : History.values()) {
      ApusCounterJob.fill(folder.resolve(each.name()), KEYS, each.updatesPerKey);
    }
    double[] millis = new double[RESTARTS];
    for (int restart = 0; restart < RESTARTS; restart++) {
      for (History each : History.values()) {
        // A restart may tidy its folder, which would spare the next one that work.
        Path copy = folder.resolve(each.name() + "-" + restart);
        copy(folder.resolve(each.name()), copy);
        double taken = millisToFirstAnswer(copy, each);
        if (each == history) {
          millis[restart] = taken;
        }
      }
    }
    Arrays.sort(millis);
    return millis[RESTARTS / 2];
  }

  private static double millisToFirstAnswer(Path folder, History history) {
    long began = System.nanoTime();
    try (ApusCounterJob job = new ApusCounterJob(folder, KEYS, history.updatesPerKey)) {
      job.verifyKey(0);
      long nanos = System.nanoTime() - began;
      job.verifyRestored();
      return nanos / 1e6;
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }
}
