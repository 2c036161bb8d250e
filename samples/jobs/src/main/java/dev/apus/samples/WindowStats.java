package dev.apus.samples;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.JobStatus;
import dev.apus.WindowStream;
import dev.apus.WindowedStream;
import dev.apus.console.ConsoleJob;
import dev.apus.console.JobSetup;
import dev.apus.state.MergingAggregator;
import dev.apus.time.WindowResult;
import dev.apus.time.Windows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Counts each sensor's readings in windows of event time, with their least and greatest. */
@Command(
    name = "windows",
    description = "Count readings, and find their extremes, in windows of time.")
public final class WindowStats implements ConsoleJob {
  interface Measured {
    Instant time();

    double value();
  }

  record Reading(String key, Instant time, double value) implements Measured {}

  record Unkeyed(Instant time, double value) implements Measured {}

  record Stats(long count, double min, double max) {
    static final Stats NONE = new Stats(0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    Stats add(Measured reading) {
      return merge(new Stats(1, reading.value(), reading.value()));
    }

    Stats merge(Stats other) {
      return new Stats(count + other.count, Math.min(min, other.min), Math.max(max, other.max));
    }
  }

  record Row(String key, Instant start, Instant end, long count, double min, double max) {
    static Row of(WindowResult<String, Stats> result) {
      Stats stats = result.value();
      return new Row(
          result.key(),
          result.window().start(),
          result.window().end(),
          stats.count(),
          stats.min(),
          stats.max());
    }
  }

  private static final MergingAggregator<Measured, Stats, Stats> SUMMARY =
      MergingAggregator.of(() -> Stats.NONE, Stats::add, Stats::merge, all -> all);

  @Mixin private final TimedInput input = new TimedInput();

  @Option(
      names = "--value",
      paramLabel = "COL",
      description = "The column of the readings. Default: ${DEFAULT-VALUE}.")
  private String value = "temperature";

  @Option(
      names = "--window",
      paramLabel = "D",
      description = "The windows' size. Whole days are those of --zone. Default: 1h.")
  private @Nullable Duration size;

  @Option(
      names = "--slide",
      paramLabel = "D",
      description = "How often a window starts. Default: its size.")
  private @Nullable Duration slide;

  @Option(
      names = "--session",
      paramLabel = "D",
      description = "Instead of --window, sessions that end after this gap.")
  private @Nullable Duration gap;

  @Option(
      names = "--offset",
      paramLabel = "D",
      description = "How much later windows begin. With --window 7d, 4d makes that Monday.")
  private Duration offset = Duration.ZERO;

  @Option(names = "--no-key", description = "All rows are one group, whose key is empty.")
  private boolean noKey;

  @Override
  public void define(JobSetup setup) {
    setup.pipeline().pin("--value", value);
    if (noKey) {
      DataStream<Unkeyed> all =
          input.readWithoutKey(
              setup, Unkeyed.class, Unkeyed::time, csv -> csv.column("value", value));
      summarise(setup, all.windowAll(windows(setup)), Unkeyed.class);
    } else {
      DataStream<Reading> all =
          input.read(setup, Reading.class, Reading::time, csv -> csv.column("value", value));
      summarise(setup, all.keyBy(Reading::key).window(windows(setup)), Reading.class);
    }
  }

  private static <R extends Record & Measured> void summarise(
      JobSetup setup, WindowedStream<String, R> windows, Class<R> row) {
    WindowStream<WindowResult<String, Stats>, R> stats =
        windows.aggregate("stats", Stats.class, Stats.class, SUMMARY);
    setup.write(stats.map("rows", Row.class, Row::of), Row.class);
    setup.writeLate(stats.late(), row);
  }

  private Windows windows(JobSetup setup) {
    if (gap != null && (size != null || slide != null)) {
      throw setup.wrongUsage("Give --window or --session, not both.");
    }
    Duration length = size == null ? Duration.ofHours(1) : size;
    Duration step = slide == null ? length : slide;
    try {
      Windows windows =
          gap != null
              ? Windows.sessions(gap)
              : isWholeDays(length) && isWholeDays(step)
                  ? Windows.days((int) length.toDays(), (int) step.toDays(), input.zone())
                  : Windows.sliding(length, step);
      return offset.isZero() ? windows : windows.shiftedBy(offset);
    } catch (ApusException refused) {
      throw setup.wrongUsage(String.valueOf(refused.getMessage()));
    }
  }

  private static boolean isWholeDays(Duration length) {
    return length.equals(Duration.ofDays(length.toDays()));
  }

  @Override
  public List<String> remarks(JobStatus status) {
    return input.adviceOnLateRows(status);
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    TimedInput.writeExample(folder);
  }
}
