package dev.apus.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.soak.Worker.Command;
import dev.apus.soak.Worker.State;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** One life of a {@link Worker}, seen from outside. */
final class WorkerProcess {
  private static final long HEAP_BYTES = 256 << 20;
  private static final Path JDK_TOOLS = Path.of(System.getProperty("java.home"), "bin");

  /** What a JVM is tuned for. */
  enum Life {
    LONG(4, HEAP_BYTES / 4),
    /** It would be killed before the optimising compiler had paid for itself. */
    SHORT(1, HEAP_BYTES / 4),
    /** With too little memory for the state, so that some of it spills to disk. */
    SHORT_AND_CRAMPED(1, 4 << 20);

    private final int compilerLevel;
    private final long stateMemoryBytes;

    Life(int compilerLevel, long stateMemoryBytes) {
      this.compilerLevel = compilerLevel;
      this.stateMemoryBytes = stateMemoryBytes;
    }
  }

  private final Process process;
  private final Report report;
  private final PrintWriter commands;
  private final BufferedReader answers;
  private State state = State.STARTING;
  private Optional<Usage> usage = Optional.empty();

  WorkerProcess(Life life, ShopJob job, Path stateFolder, Report report) throws IOException {
    this.report = report;
    List<String> command =
        new ArrayList<>(
            List.of(
                JDK_TOOLS.resolve("java").toString(),
                // With all of the heap resident from the start, only native memory can grow.
                "-Xms" + HEAP_BYTES,
                "-Xmx" + HEAP_BYTES,
                "-XX:+AlwaysPreTouch",
                // A full collection then leaves exactly what is live.
                "-XX:+UseSerialGC",
                "-XX:MarkSweepDeadRatio=0",
                "-XX:TieredStopAtLevel=" + life.compilerLevel,
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + report.file("crash-%p.log"),
                // A killed JVM leaves its copy of the native library behind.
                "-Djava.io.tmpdir=" + report.emptyScratch(),
                "--enable-native-access=ALL-UNNAMED",
                "-Dsun.misc.unsafe.memory.access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                Worker.class.getName()));
    command.addAll(new Worker.Setup(job, stateFolder, life.stateMemoryBytes).toArguments());
    process =
        new ProcessBuilder(command)
            .redirectError(Redirect.appendTo(report.file("worker.log").toFile()))
            .start();
    commands = new PrintWriter(process.outputWriter(UTF_8), /* autoFlush= */ true);
    answers = process.inputReader(UTF_8);
    report.log("JVM " + process.pid() + ", " + life);
  }

  void start(Command how, int parallelism) {
    report.log(how + " " + parallelism);
    state = State.STARTING;
    commands.println(how + " " + parallelism);
  }

  void measure() {
    usage = Optional.empty();
    commands.println(Command.MEASURE);
  }

  /** Takes in what the worker has said, and passes each change of state on with its detail. */
  void listen(BiConsumer<State, String> onChange) throws IOException {
    while (answers.ready()) {
      String line = answers.readLine();
      report.log("  " + line);
      String[] words = line.split(" ", 2);
      if (words[0].equals(Worker.MEASURED)) {
        usage = Optional.of(Usage.parse(words[1]));
      } else if (Stream.of(State.values()).anyMatch(known -> known.name().equals(words[0]))) {
        state = State.valueOf(words[0]);
        onChange.accept(state, words[1]);
      }
    }
  }

  State state() {
    return state;
  }

  /** The answer to the last {@link #measure}, once it has come. */
  Optional<Usage> usage() {
    return usage;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  boolean diedOfSigbus() throws IOException {
    Path crash = report.file("crash-" + process.pid() + ".log");
    return Files.exists(crash)
        && new String(Files.readAllBytes(crash), UTF_8).contains("#  SIGBUS");
  }

  /** Sends SIGKILL, and waits until the process has gone. */
  void kill() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  void diagnose(String jcmdCommand, String file) throws IOException, InterruptedException {
    report.diagnose(process, jcmdCommand, file);
  }
}
