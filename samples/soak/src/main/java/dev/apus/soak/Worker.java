package dev.apus.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The JVM that runs the job. It takes a command a line from {@link WorkerProcess}, and reports each
 * change of the job as a line with a {@link State} and a detail.
 */
final class Worker {
  enum Command {
    /** Closes the job, and starts it at the parallelism that follows. */
    START,
    /** The same, in a new engine. */
    REOPEN,
    MEASURE
  }

  enum State {
    STARTING,
    /** With the parallelism. */
    RUNNING,
    /** With the reason. */
    STOPPED,
    /** With the number of records read. */
    FINISHED
  }

  static final String MEASURED = "MEASURED";

  /** All that a worker is told on its command line. */
  record Setup(ShopJob job, Path state, long stateMemoryBytes) {
    List<String> toArguments() {
      return Stream.of(
              job.input().seed(),
              job.pace().startMillis(),
              job.pace().perSecond(),
              job.end(),
              job.output(),
              job.defect(),
              state,
              stateMemoryBytes)
          .map(String::valueOf)
          .toList();
    }

    static Setup parse(String[] words) {
      return new Setup(
          new ShopJob(
              new ShopInput(Long.parseLong(words[0])),
              new Pace(Long.parseLong(words[1]), Integer.parseInt(words[2])),
              Long.parseLong(words[3]),
              Path.of(words[4]),
              Defect.valueOf(words[5])),
          Path.of(words[6]),
          Long.parseLong(words[7]));
    }
  }

  private final Setup setup;
  private @Nullable Engine engine;
  private @Nullable Job job;

  private Worker(Setup setup) {
    this.setup = setup;
  }

  public static void main(String[] arguments) {
    try {
      new Worker(Setup.parse(arguments)).serve();
    } catch (IOException | RuntimeException | Error e) {
      LoggerFactory.getLogger(Worker.class).error("The worker has failed", e);
    } finally {
      // The engine's threads must not keep it alive once the soak test has gone.
      Runtime.getRuntime().halt(1);
    }
  }

  private void serve() throws IOException {
    BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = commands.readLine(); line != null; line = commands.readLine()) {
      String[] words = line.split(" ", 2);
      switch (Command.valueOf(words[0])) {
        case START -> start(Integer.parseInt(words[1]));
        case REOPEN -> {
          closeEngine();
          start(Integer.parseInt(words[1]));
        }
        case MEASURE -> System.out.println(MEASURED + " " + Usage.ofThisJvm().toText());
      }
    }
  }

  private void start(int parallelism) {
    try {
      if (job != null) {
        job.close();
        job = null;
      }
      if (engine == null) {
        engine =
            Engine.embedded(
                setup.state, Settings.defaults().withStateMemory(setup.stateMemoryBytes));
      }
      job = engine.start(setup.job.pipeline(parallelism));
      watch(job);
    } catch (ApusException e) {
      report(State.STOPPED, e);
    }
  }

  private void closeEngine() {
    if (engine != null) {
      engine.close();
      engine = null;
    }
  }

  private static void watch(Job started) {
    report(State.RUNNING, started.status().parallelism());
    started
        .completion()
        .whenComplete(
            (outcome, failure) -> {
              if (failure != null) {
                report(State.STOPPED, failure);
              } else if (outcome == Job.Outcome.FINISHED) {
                report(State.FINISHED, started.status().read());
              }
            });
  }

  private static void report(State state, Object detail) {
    System.out.println(state + " " + detail.toString().replace('\n', ' '));
  }
}
