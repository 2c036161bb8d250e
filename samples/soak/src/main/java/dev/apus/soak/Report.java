package dev.apus.soak;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The folder in which a run leaves its log, and the evidence of a failure. */
public final class Report implements AutoCloseable {
  private static final String SCRATCH = "scratch";

  private final Path folder;
  private final PrintWriter events;

  public Report(Path folder) throws IOException {
    this.folder = folder;
    events = new PrintWriter(Files.newBufferedWriter(file("events.log")), /* autoFlush= */ true);
  }

  public Path file(String name) {
    return folder.resolve(name);
  }

  public void log(String event) {
    events.printf("%tT.%<tL %s%n", LocalTime.now(ZoneId.systemDefault()), event);
  }

  /** Saves what {@code jcmd} says of a JVM, for whoever has to explain a failure. */
  public void diagnose(Process jvm, String jcmdCommand, String name)
      throws IOException, InterruptedException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    if (jvm.isAlive() && Files.exists(jcmd)) {
      Process asking =
          new ProcessBuilder(jcmd.toString(), Long.toString(jvm.pid()), jcmdCommand)
              .redirectErrorStream(true)
              .redirectOutput(file(name).toFile())
              .start();
      if (!asking.waitFor(20, TimeUnit.SECONDS)) {
        asking.destroyForcibly();
      }
    }
  }

  /** Copies a folder that will vanish with its disk. */
  void keep(Path original, String name) throws IOException {
    try (Stream<Path> paths = Files.walk(original)) {
      for (Path path : paths.toList()) {
        Files.copy(path, file(name).resolve(original.relativize(path)));
      }
    }
  }

  public Path emptyScratch() throws IOException {
    deleteScratch();
    return Files.createDirectory(file(SCRATCH));
  }

  @Override
  public void close() throws IOException {
    events.close();
    deleteScratch();
  }

  private void deleteScratch() throws IOException {
    if (Files.exists(file(SCRATCH))) {
      try (Stream<Path> paths = Files.walk(file(SCRATCH))) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }
}
