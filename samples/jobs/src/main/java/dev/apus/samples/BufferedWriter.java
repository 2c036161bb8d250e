package dev.apus.samples;

import dev.apus.console.ConsoleJob;
import dev.apus.console.JobSetup;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.function.Timers;
import dev.apus.state.ListState;
import dev.apus.state.OperatorListSpec;
import dev.apus.state.States;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Collects readings in each subtask's list state, and writes them in batches. */
@Command(
    name = "buffered-writer",
    description = "Write readings in batches, from a buffer that survives a rescale.")
public final class BufferedWriter implements ConsoleJob {
  record Reading(String sensor, long time, double temperature) {}

  record Row(int subtask, int batch, String sensor, long time, double temperature) {}

  private static final long HOUR = Duration.ofHours(1).toMillis();
  private static final OperatorListSpec<Reading> BUFFER =
      States.operatorList("buffer", Reading.class);

  @Option(
      names = "--size",
      paramLabel = "N",
      description = "The readings in a full batch. Default: ${DEFAULT-VALUE}.")
  private int size = 100;

  @Override
  public void define(JobSetup setup) {
    if (size < 1) {
      throw setup.wrongUsage("A --size of " + size + " is too small. Give 1 or more.");
    }
    setup.write(
        setup
            .readCsv(Reading.class, csv -> csv)
            .watermarks(Watermarks.ofMillis(Reading::time, Duration.ZERO))
            .keyBy(Reading::sensor)
            .transform("buffer", Row.class, this::buffer),
        Row.class);
  }

  private Handler<Reading> buffer(KeyedContext<String> context, Output<Row> out) {
    ListState<Reading> buffer = context.register(BUFFER);
    Timers timers = context.timers();
    Runnable flush =
        () -> {
          List<Reading> batch = buffer.get();
          for (Reading one : batch) {
            out.emitAt(
                one.time(),
                new Row(
                    context.subtask(), batch.size(), one.sensor(), one.time(), one.temperature()));
          }
          buffer.clear();
        };
    // Timers also fire at the end of the input, so no reading is left behind.
    context.onTimer(timer -> flush.run());
    // Timers move with their keys and the list does not, so an inherited piece may have no timer.
    context.onNewGeneration(flush::run);
    return reading -> {
      buffer.add(reading);
      timers.set(TimeDomain.EVENT_TIME, (Math.floorDiv(reading.time(), HOUR) + 1) * HOUR - 1);
      if (buffer.size() >= size) {
        flush.run();
      }
    };
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    List<String> sensors = List.of("attic", "cellar", "garden", "kitchen", "roof");
    StringBuilder csv = new StringBuilder("sensor,time,temperature\n");
    for (int i = 0; i < 10_000; i++) {
      csv.append(sensors.get(i % sensors.size()))
          .append(',')
          .append(i * 1000L)
          .append(',')
          .append(10 + i % 17)
          .append('\n');
    }
    Files.writeString(folder.resolve("readings.csv"), csv);
  }
}
