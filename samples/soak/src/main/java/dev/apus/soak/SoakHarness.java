package dev.apus.soak;

import dev.apus.soak.RunSummary.Count;
import dev.apus.soak.Worker.Command;
import dev.apus.soak.Worker.State;
import dev.apus.soak.WorkerProcess.Life;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The job, its disks and all that can be done to them. It has one thread: whenever it waits, it
 * checks the output, and fails the run if the job has stopped or died without cause.
 */
final class SoakHarness {
  /** How long the job may take over anything that it is waited for. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Duration CAUGHT_UP = Duration.ofSeconds(3);
  private static final long TICK_MILLIS = 50;
  private static final long FOLDER_SAMPLE_MILLIS = 1_000;

  enum Shortage {
    NONE,
    OUTPUT,
    /** Less is free than the journal's reserve, but a compaction that is under way still fits. */
    STATE,
    /** The reserve is taken too, so the native library may die of SIGBUS. */
    STATE_TO_LAST_BYTE
  }

  private final ShopInput input;
  private final Pace pace;
  private final Defect defect;
  private final SmallDisk stateDisk;
  private final SmallDisk outputDisk;
  private final Report report;
  private final RunSummary summary;
  private final OutputCheck check;
  private final List<Trend> folderTrends = new ArrayList<>();
  private WorkerProcess worker;
  private Shortage shortage = Shortage.NONE;
  private long end = Long.MAX_VALUE;
  private int parallelism;
  private long nextFolderSampleMillis;

  SoakHarness(
      ShopInput input,
      Pace pace,
      Defect defect,
      SmallDisk stateDisk,
      SmallDisk outputDisk,
      Report report,
      RunSummary summary)
      throws IOException {
    this.input = input;
    this.pace = pace;
    this.defect = defect;
    this.report = report;
    this.summary = summary;
    this.stateDisk = stateDisk;
    this.outputDisk = outputDisk;
    check = new OutputCheck(input);
    folderTrends.add(summary.newTrend("whole run", Gauge.STATE_FOLDER));
    worker = launch(Life.SHORT);
  }

  /** Kills the JVM and launches another, in which the job has yet to be started. */
  void kill(Life next) throws IOException, InterruptedException {
    tick();
    if (worker.isAlive()) {
      report.log("kill -9");
      summary.add(Count.KILLS, 1);
      summary.add(Count.KILLS_WHILE_STARTING, worker.state() == State.STARTING ? 1 : 0);
    } else {
      summary.add(Count.SIGBUS_CRASHES, 1);
    }
    worker.kill();
    worker = launch(next);
  }

  void start(Command how, int subtasks) {
    summary.add(Count.STARTS_ON_FULL_DISK, shortage == Shortage.NONE ? 0 : 1);
    worker.start(how, subtasks);
  }

  void fill(Shortage kind) {
    report.log("full disk: " + kind);
    shortage = kind;
    summary.add(kind == Shortage.OUTPUT ? Count.FULL_OUTPUT_DISKS : Count.FULL_STATE_DISKS, 1);
    summary.add(Count.FULL_STATE_DISKS_TO_LAST_BYTE, kind == Shortage.STATE_TO_LAST_BYTE ? 1 : 0);
  }

  /** Makes room again. A JVM that has died of the lack is replaced. */
  void free() throws IOException, InterruptedException {
    report.log("disk freed");
    stateDisk.free();
    outputDisk.free();
    if (!worker.isAlive()) {
      kill(Life.SHORT);
    }
    shortage = Shortage.NONE;
  }

  void awaitRunning() throws IOException, InterruptedException {
    await("start", () -> worker.state() == State.RUNNING);
  }

  void awaitStop() throws IOException, InterruptedException {
    await("stop on a full disk", () -> worker.state() == State.STOPPED || !worker.isAlive());
  }

  void awaitCaughtUp() throws IOException, InterruptedException {
    await("catch up", () -> lag().compareTo(CAUGHT_UP) <= 0);
  }

  void pause(long millis) throws IOException, InterruptedException {
    long until = pace.elapsedMillis() + millis;
    await("go on", () -> pace.elapsedMillis() >= until);
  }

  Usage measure() throws IOException, InterruptedException {
    worker.measure();
    await("answer", () -> worker.usage().isPresent());
    return worker.usage().orElseThrow();
  }

  /** Gives a trend the state folder's size each second, until it is unwatched. */
  void watchFolder(Trend trend) {
    folderTrends.add(trend);
  }

  void unwatchFolder(Trend trend) {
    folderTrends.remove(trend);
  }

  /** The age of the oldest row that is due and not published. */
  Duration lag() {
    return Duration.ofMillis((pace.arrived() - check.completeUpTo()) * 1_000 / pace.perSecond());
  }

  long elapsedMillis() {
    return pace.elapsedMillis();
  }

  void saveHistogram(String name) throws IOException, InterruptedException {
    worker.diagnose("GC.class_histogram", name + ".histogram");
  }

  /** Ends the input, and has a last JVM finish the job. */
  void finish(int subtasks) throws IOException, InterruptedException {
    tick();
    end = check.endInput();
    kill(Life.SHORT);
    start(Command.START, subtasks);
    await("finish", () -> worker.state() == State.FINISHED);
    check.consume(outputDisk.folder, pace::arrived);
    check.requireComplete();
    // The sink keeps its marks for good.
    String[] left = outputDisk.folder.toFile().list((folder, name) -> !name.endsWith(".mark"));
    if (left != null && left.length > 0) {
      throw new SoakFailure("The finished job has left files unpublished: " + List.of(left));
    }
  }

  void keepEvidence() throws IOException, InterruptedException {
    worker.diagnose("Thread.print", "threads.txt");
    worker.kill();
    report.keep(stateDisk.folder, "state");
    report.keep(outputDisk.folder, "output");
  }

  void close() throws IOException, InterruptedException {
    worker.kill();
    stateDisk.free();
    outputDisk.free();
    summary.add(Count.ROWS, check.matched());
  }

  private WorkerProcess launch(Life life) throws IOException {
    ShopJob job = new ShopJob(input, pace, end, outputDisk.folder, defect);
    return new WorkerProcess(life, job, stateDisk.folder, report);
  }

  private void await(String deed, BooleanSupplier isDone) throws IOException, InterruptedException {
    long deadline = pace.elapsedMillis() + PATIENCE.toMillis();
    for (tick(); !isDone.getAsBoolean(); tick()) {
      if (pace.elapsedMillis() > deadline) {
        throw new SoakFailure(
            "The job did not %s within %d s. %s"
                .formatted(deed, PATIENCE.toSeconds(), check.describeOldest()));
      }
      Thread.sleep(TICK_MILLIS);
    }
  }

  private void tick() throws IOException {
    worker.listen(this::hear);
    if (!worker.isAlive() && !(shortage == Shortage.STATE_TO_LAST_BYTE && worker.diedOfSigbus())) {
      throw new SoakFailure("The JVM has died by itself. See worker.log, and any crash log.");
    }
    check.consume(outputDisk.folder, pace::arrived);
    // Compactions and consumed files give space back, so a full disk has to be topped up.
    switch (shortage) {
      case OUTPUT -> outputDisk.fill(0);
      case STATE -> stateDisk.fill(SmallDisk.bytesIn(stateDisk.folder.resolve("journal")));
      case STATE_TO_LAST_BYTE -> stateDisk.fill(0);
      case NONE -> {}
    }
    if (pace.elapsedMillis() >= nextFolderSampleMillis) {
      nextFolderSampleMillis = pace.elapsedMillis() + FOLDER_SAMPLE_MILLIS;
      long bytes = SmallDisk.bytesIn(stateDisk.folder);
      folderTrends.forEach(trend -> trend.add(bytes / Gauge.MIB));
      report.log("  state folder " + bytes + " bytes, lag " + lag().toMillis() + " ms");
    }
  }

  private void hear(State state, String detail) {
    switch (state) {
      case RUNNING -> {
        int subtasks = Integer.parseInt(detail);
        summary.add(Count.RESCALES, parallelism != 0 && subtasks != parallelism ? 1 : 0);
        parallelism = subtasks;
      }
      case STOPPED -> {
        if (shortage == Shortage.NONE || !detail.contains("is full")) {
          throw new SoakFailure("The job has stopped, and not for a disk that is full: " + detail);
        }
      }
      case FINISHED -> {
        long read = Long.parseLong(detail);
        summary.add(Count.RECORDS, read);
        if (read != 2 * end) {
          throw new SoakFailure("The job counts %d records of %d.".formatted(read, 2 * end));
        }
      }
      case STARTING -> {}
    }
  }
}
