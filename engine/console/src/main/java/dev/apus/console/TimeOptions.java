package dev.apus.console;

import dev.apus.JobStatus;
import dev.apus.Pipeline;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that say how times are written, and how far out of order they come. A job takes them
 * as a mixin.
 */
public final class TimeOptions {
  @Option(
      names = "--time-format",
      paramLabel = "PATTERN",
      description =
          "Such as 'dd/MM/yyyy HH:mm', epoch-seconds, epoch-millis, epoch-micros or epoch-nanos. Default: ISO-8601, or epoch time.")
  private @Nullable String timeFormat;

  @Option(
      names = "--zone",
      paramLabel = "ID",
      description =
          "For times that name no zone, and for the calendar days of a job that has them. Default: UTC.")
  private ZoneId zone = ZoneOffset.UTC;

  @Option(
      names = "--max-delay",
      paramLabel = "D",
      description =
          "How far a row may be behind the latest of its file. Default: any way if the input ends, and otherwise 0.")
  private @Nullable Duration maxDelay;

  public Optional<String> pattern() {
    return Optional.ofNullable(timeFormat);
  }

  public ZoneId zone() {
    return zone;
  }

  /** Has the job refuse to continue with another pattern or zone. */
  public void pin(Pipeline pipeline) {
    pipeline
        .pin("--time-format", String.valueOf(timeFormat))
        .pin("--zone", zone.normalized().getId());
  }

  /** Those of {@code --max-delay} and {@code --idle}. */
  public <T> Watermarks<T> watermarks(JobSetup setup, Function<? super T, Instant> time) {
    return setup.withIdleOption(
        maxDelay == null ? setup.<T>defaultWatermarks(time) : Watermarks.<T>of(time, maxDelay));
  }

  /** For {@link ConsoleJob#remarks}. */
  public List<String> adviceOnLateRows(JobStatus status) {
    if (status.late() == 0) {
      return List.of();
    }
    String kept = Durations.atLeast(status.largestDelay());
    return List.of(
        status.largestDelay().compareTo(maxDelay == null ? Duration.ZERO : maxDelay) > 0
            ? String.format(
                Locale.ROOT,
                "%,d rows were late, and --max-delay %s would have kept them.",
                status.late(),
                kept)
            : String.format(
                Locale.ROOT,
                "%,d rows were late, in an earlier run with a shorter --max-delay, or since their file was new or idle when the others had moved on.",
                status.late()));
  }
}
