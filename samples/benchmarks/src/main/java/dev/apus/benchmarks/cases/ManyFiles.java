package dev.apus.benchmarks.cases;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.files.Csv;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** The peak live heap of daily windows over a folder of files that all cover the same year. */
record ManyFiles(String name, int files) implements Case {
  private static final int DAYS = 365;
  private static final int HOURS = 24;

  record Row(int sensor, Instant time, long count) {}

  @Override
  public String unit() {
    return "MiB";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public List<String> jvmFlags(Contender contender) {
    return List.of("-Xms256m", "-Xmx256m");
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) throws Exception {
    Pipeline pipeline = Pipeline.named("files").parallelism(Generator.PARTITIONS);
    pipeline
        .source("files", Csv.read(write(folder.resolve("input")), Row.class))
        .watermarks(Watermarks.of(Row::time, Duration.ZERO))
        .keyBy(Row::sensor, Codec.INT)
        .window(Windows.tumbling(Duration.ofDays(1)))
        .reduce("days", (a, b) -> new Row(a.sensor, a.time, a.count + b.count))
        .filter("whole", day -> day.value().count == HOURS)
        .sink("out", Sinks.discarding());
    long peak = 0;
    try (Engine engine = Engine.embedded(folder.resolve("state"))) {
      Job job = engine.start(pipeline);
      for (CompletableFuture<?> end = job.completion().toCompletableFuture();
          !end.isDone();
          Thread.sleep(1000)) {
        peak = Math.max(peak, Sizes.liveHeapBytes());
      }
      job.await();
      if (job.status().committed("out") != (long) files * DAYS) {
        throw new IllegalStateException(
            "Only " + job.status().committed("out") + " days were whole.");
      }
    }
    return peak / Sizes.MIB;
  }

  private Path write(Path input) throws IOException {
    List<String> hours =
        LongStream.range(0, DAYS * HOURS)
            .mapToObj(
                hour ->
                    "," + Instant.parse("2023-01-01T00:00:00Z").plusSeconds(3600 * hour) + ",1\n")
            .toList();
    Files.createDirectories(input);
    for (int sensor = 0; sensor < files; sensor++) {
      Files.writeString(
          input.resolve(sensor + ".csv"),
          "sensor,time,count\n" + sensor + String.join(String.valueOf(sensor), hours));
    }
    return input;
  }
}
