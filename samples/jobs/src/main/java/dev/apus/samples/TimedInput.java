package dev.apus.samples;

import dev.apus.JobStatus;
import dev.apus.SourceStream;
import dev.apus.console.JobSetup;
import dev.apus.console.TimeOptions;
import dev.apus.files.CsvSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the samples that read readings with a time. */
final class TimedInput {
  @Option(
      names = "--key",
      paramLabel = "COL",
      description = "The column that names the sensor. Default: sensor_id.")
  private @Nullable String key;

  @Option(
      names = "--time",
      paramLabel = "COL",
      description = "The column of the times. Default: ${DEFAULT-VALUE}.")
  private String time = "timestamp";

  @Mixin private TimeOptions times = new TimeOptions();

  /** Reads records that have a {@code key} and a {@code time}. */
  <R extends Record> SourceStream<R> read(
      JobSetup setup,
      Class<R> row,
      Function<R, Instant> timeOf,
      UnaryOperator<CsvSource<R>> format) {
    String column = key == null ? "sensor_id" : key;
    setup.pipeline().pin("--key", column);
    return readTimes(setup, row, timeOf, csv -> format.apply(csv).column("key", column));
  }

  /** Reads records that have a {@code time}. */
  <R extends Record> SourceStream<R> readWithoutKey(
      JobSetup setup,
      Class<R> row,
      Function<R, Instant> timeOf,
      UnaryOperator<CsvSource<R>> format) {
    if (key != null) {
      throw setup.wrongUsage("Give --key or --no-key, not both.");
    }
    setup.pipeline().pin("--key", "");
    return readTimes(setup, row, timeOf, format);
  }

  private <R extends Record> SourceStream<R> readTimes(
      JobSetup setup,
      Class<R> row,
      Function<R, Instant> timeOf,
      UnaryOperator<CsvSource<R>> format) {
    times.pin(setup.pipeline().pin("--time", time));
    return setup
        .readCsv(
            row,
            csv -> {
              CsvSource<R> timed = format.apply(csv).column("time", time).zone(zone());
              return times.pattern().map(timed::timePattern).orElse(timed);
            })
        .watermarks(times.watermarks(setup, timeOf));
  }

  ZoneId zone() {
    return times.zone();
  }

  List<String> adviceOnLateRows(JobStatus status) {
    return times.adviceOnLateRows(status);
  }

  /** Three sensors that report every ten minutes for a day, of which one falls silent twice. */
  static void writeExample(Path folder) throws IOException {
    Random random = new Random(1);
    StringBuilder csv = new StringBuilder("sensor_id,timestamp,temperature\n");
    for (int minute = 0; minute < 24 * 60; minute += 10) {
      for (String sensor : List.of("attic", "cellar", "garden")) {
        if (!sensor.equals("garden") || minute % 720 < 540) {
          Instant when = Instant.parse("2024-03-01T00:00:00Z").plus(Duration.ofMinutes(minute));
          double degrees = Math.round(120 + 30 * random.nextGaussian()) / 10.0;
          csv.append(sensor).append(',').append(when).append(',').append(degrees).append('\n');
        }
      }
    }
    Files.writeString(folder.resolve("readings.csv"), csv);
  }
}
