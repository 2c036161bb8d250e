package dev.apus.benchmarks;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One measurement of one case on one engine, and the main class of the JVM that makes it. */
record Run(Case benchmark, Contender contender, Timing timing) {
  public static void main(String[] arguments) {
    // Exits explicitly, because a job that failed may leave threads behind.
    try {
      Timing timing = new Timing(Duration.parse(arguments[2]), Duration.parse(arguments[3]));
      new Run(BenchOptions.caseNamed(arguments[0]), Contender.valueOf(arguments[1]), timing)
          .measureIn(Path.of(arguments[4]));
      System.exit(0);
    } catch (Throwable failure) {
      failure.printStackTrace();
      System.exit(1);
    }
  }

  /** What {@link #main} takes to make this run in an empty folder. */
  List<String> arguments(Path scratch) {
    return List.of(
        benchmark.name(),
        contender.name(),
        timing.warmUp().toString(),
        timing.measuring().toString(),
        scratch.toString());
  }

  /** The figure goes to a file, because profilers and the JVM itself write to standard output. */
  static Path figureFile(Path scratch) {
    return scratch.resolve("figure");
  }

  private void measureIn(Path scratch) throws Exception {
    Path folder = Files.createDirectory(scratch.resolve("engine"));
    double figure = benchmark.measure(contender, timing, folder);
    Files.writeString(figureFile(scratch), Double.toString(figure));
  }
}
