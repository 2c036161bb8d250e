package dev.apus.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Makes a run in a fresh JVM, so that none inherits another's compiled code or garbage. */
final class Fork {
  private static final List<String> COMMON_FLAGS =
      List.of(
          "-XX:+ExitOnOutOfMemoryError",
          "--enable-native-access=ALL-UNNAMED",
          "-Dsun.misc.unsafe.memory.access=allow",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");

  private static final List<String> TUNING_FLAGS =
      List.of("-Xms4g", "-Xmx4g", "-XX:+UseParallelGC");

  /** For starting and finishing. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  private final Process process;
  private final Path scratch;

  private Fork(Run run, List<String> extraFlags) throws IOException {
    scratch = Files.createTempDirectory("apus-bench-");
    process =
        new ProcessBuilder(command(run, extraFlags, scratch)).redirectErrorStream(true).start();
  }

  /**
   * Returns the run's figure. Whatever its JVM prints goes to standard error.
   *
   * @throws IOException if the run fails or hangs
   */
  static double measure(Run run, List<String> extraFlags) throws IOException, InterruptedException {
    Fork fork = new Fork(run, extraFlags);
    Runtime.getRuntime().addShutdownHook(new Thread(fork::discard));
    try {
      // Twice the running time, since the plain loop goes over all the records again.
      Duration running = run.timing().warmUp().plus(run.timing().measuring());
      return fork.awaitFigure(
          running.multipliedBy(2).plus(GRACE).plus(run.benchmark().extraTime()));
    } finally {
      fork.discard();
    }
  }

  /** Of two flags that set the same thing, the JVM takes the later. */
  private static List<String> command(Run run, List<String> extraFlags, Path scratch) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(COMMON_FLAGS);
    if (run.benchmark().tunesJvm()) {
      command.addAll(TUNING_FLAGS);
      if (System.getProperty("os.name").equals("Linux")) {
        command.add("-XX:+UseTransparentHugePages");
      }
    }
    command.add("-Djava.io.tmpdir=" + scratch);
    command.addAll(run.contender().jvmFlags());
    command.addAll(run.benchmark().jvmFlags(run.contender()));
    command.addAll(extraFlags);
    command.addAll(List.of("-cp", run.contender().classPath(), Run.class.getName()));
    command.addAll(run.arguments(scratch));
    return command;
  }

  private double awaitFigure(Duration limit) throws IOException, InterruptedException {
    CompletableFuture<Void> relayed = CompletableFuture.runAsync(this::relayOutput);
    if (!process.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
      throw new IOException("it did not end within " + limit.toSeconds() + " s");
    }
    relayed.join();
    if (process.exitValue() != 0) {
      throw new IOException("its JVM exited with status " + process.exitValue());
    }
    return Double.parseDouble(Files.readString(Run.figureFile(scratch)));
  }

  private void relayOutput() {
    try {
      process.getInputStream().transferTo(System.err);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the JVM and removes its files. A second call does nothing. */
  private synchronized void discard() {
    // Through the handle, which leaves the output open for the relay to finish.
    process.toHandle().destroyForcibly();
    process.onExit().join();
    if (Files.notExists(scratch)) {
      return;
    }
    try (Stream<Path> files = Files.walk(scratch)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      System.err.println("Could not remove " + scratch + ": " + e);
    }
  }
}
