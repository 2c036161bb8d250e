package dev.apus.soak;

import dev.apus.soak.SoakHarness.Shortage;
import dev.apus.soak.Worker.Command;
import dev.apus.soak.WorkerProcess.Life;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Chooses what happens to the job, and when. */
final class FaultPlan {
  private static final int MAX_PARALLELISM = 5;

  /** Samples can be compared only at one parallelism. */
  private static final int MEASURED_PARALLELISM = 3;

  private static final int SETTLING_MILLIS = 2_000;
  private static final int LONGEST_QUIET_MILLIS = 4_000;
  private static final Duration GREATEST_LAG = Duration.ofSeconds(30);

  private final SoakHarness rig;
  private final RunSummary summary;
  private final SplittableRandom random;
  private long lastStartMillis = 2_000;

  FaultPlan(SoakHarness rig, RunSummary summary, long seed) {
    this.rig = rig;
    this.summary = summary;
    random = new SplittableRandom(seed);
  }

  void run(List<Phase> phases, Duration duration) throws IOException, InterruptedException {
    int allWeights = phases.stream().mapToInt(phase -> phase.weight).sum();
    int weightSoFar = 0;
    start(Command.START, MEASURED_PARALLELISM);
    for (Phase phase : phases) {
      weightSoFar += phase.weight;
      long endMillis = duration.toMillis() * weightSoFar / allWeights;
      System.out.printf("%5d s  %s%n", rig.elapsedMillis() / 1_000, phase.label());
      if (phase == Phase.KILLS) {
        killUntil(endMillis);
      } else {
        liveUntil(phase, endMillis);
      }
    }
    rig.finish(anyParallelism());
  }

  private void killUntil(long endMillis) throws IOException, InterruptedException {
    while (rig.elapsedMillis() < endMillis) {
      if (rig.lag().compareTo(GREATEST_LAG) > 0) {
        rig.awaitCaughtUp();
      }
      rig.pause(random.nextInt(LONGEST_QUIET_MILLIS));
      switch (random.nextInt(6)) {
        case 0 -> killOnFullDisk();
        case 1 -> killDuringRescale();
        case 2 -> killDuringRecovery();
        default -> kill();
      }
      long begun = rig.elapsedMillis();
      start(Command.START, anyParallelism());
      lastStartMillis = rig.elapsedMillis() - begun;
    }
  }

  private void killOnFullDisk() throws IOException, InterruptedException {
    rig.fill(oneOf(Shortage.OUTPUT, Shortage.STATE, Shortage.STATE_TO_LAST_BYTE));
    rig.awaitStop();
    kill();
    if (random.nextBoolean()) {
      rig.start(Command.START, anyParallelism());
      rig.awaitStop();
    }
    rig.free();
  }

  private void killDuringRescale() throws IOException, InterruptedException {
    rig.start(Command.START, anyParallelism());
    rig.pause(random.nextLong(lastStartMillis / 3 + 1));
    kill();
  }

  /** The first half of a start is mostly the JVM's own. */
  private void killDuringRecovery() throws IOException, InterruptedException {
    kill();
    rig.start(Command.START, anyParallelism());
    rig.pause(random.nextLong(lastStartMillis / 2, lastStartMillis + 1));
    kill();
  }

  private void kill() throws IOException, InterruptedException {
    rig.kill(random.nextInt(4) == 0 ? Life.SHORT_AND_CRAMPED : Life.SHORT);
  }

  private void liveUntil(Phase phase, long endMillis) throws IOException, InterruptedException {
    rig.kill(Life.LONG);
    start(Command.START, MEASURED_PARALLELISM);
    Map<Gauge, Trend> trends = new EnumMap<>(Gauge.class);
    Trend folder = summary.newTrend(phase.label(), Gauge.STATE_FOLDER);
    rig.watchFolder(folder);
    long earlyMillis = rig.elapsedMillis() + (endMillis - rig.elapsedMillis()) / 4;
    do {
      if (phase != Phase.ONE_JOB) {
        disturb(phase == Phase.ONE_JVM ? Command.REOPEN : Command.START);
      }
      rig.awaitCaughtUp();
      rig.pause(SETTLING_MILLIS);
      new EnumMap<>(rig.measure().byGauge())
          .forEach(
              (gauge, value) ->
                  trends
                      .computeIfAbsent(gauge, absent -> summary.newTrend(phase.label(), gauge))
                      .add(value));
      if (rig.elapsedMillis() >= earlyMillis) {
        earlyMillis = Long.MAX_VALUE;
        rig.saveHistogram(phase + "-early");
      }
    } while (rig.elapsedMillis() < endMillis);
    rig.unwatchFolder(folder);
    rig.saveHistogram(phase + "-late");
  }

  /** A rescale, often a full disk, and a rescale back, all within the JVM. */
  private void disturb(Command how) throws IOException, InterruptedException {
    start(how, anyParallelism());
    rig.pause(random.nextInt(LONGEST_QUIET_MILLIS / 2));
    if (random.nextBoolean()) {
      rig.fill(oneOf(Shortage.OUTPUT, Shortage.STATE));
      rig.awaitStop();
      if (random.nextBoolean()) {
        rig.start(how, anyParallelism());
        rig.awaitStop();
      }
      rig.free();
    }
    start(how, MEASURED_PARALLELISM);
  }

  private void start(Command how, int parallelism) throws IOException, InterruptedException {
    rig.start(how, parallelism);
    rig.awaitRunning();
  }

  private int anyParallelism() {
    return 1 + random.nextInt(MAX_PARALLELISM);
  }

  private Shortage oneOf(Shortage... kinds) {
    return kinds[random.nextInt(kinds.length)];
  }
}
