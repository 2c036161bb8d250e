package dev.apus.samples;

import dev.apus.KeyedStream;
import dev.apus.console.ConsoleJob;
import dev.apus.console.EditableState;
import dev.apus.console.JobSetup;
import dev.apus.console.Table;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Keeps each sensor's lowest reading in keyed state, and emits it after every reading. */
@Command(name = "min-temperature", description = "Find each sensor's lowest temperature.")
public final class MinTemperature implements ConsoleJob {
  record Reading(String key, double value) {}

  record Lowest(long count, double min) {
    Lowest merge(Lowest other) {
      return new Lowest(count + other.count, Math.min(min, other.min));
    }
  }

  record Row(String key, long count, double min) {
    static Row of(String key, Lowest lowest) {
      return new Row(key, lowest.count(), lowest.min());
    }
  }

  private static final String STEP = "minimum";
  private static final ReducingSpec<Lowest> LOWEST =
      States.reducing("lowest", Lowest.class, Lowest::merge);

  @Option(
      names = "--key",
      paramLabel = "COL",
      description = "The column that names the sensor. Default: ${DEFAULT-VALUE}.")
  private String key = "sensor_id";

  @Option(
      names = "--value",
      paramLabel = "COL",
      description = "The column of the readings. Default: ${DEFAULT-VALUE}.")
  private String value = "temperature";

  @Option(names = "--swift", description = "Keep the state in a Swift map instead of a Transform.")
  private boolean swift;

  @Override
  public void define(JobSetup setup) {
    setup.pipeline().pin("--key", key).pin("--value", value);
    KeyedStream<String, Reading> readings =
        setup
            .readCsv(Reading.class, csv -> csv.column("key", key).column("value", value))
            .keyBy(Reading::key);
    // The code is deterministic, so it may be Swift: its output is then recomputed, not stored.
    setup.write(
        swift
            ? readings.swift(STEP, Row.class, MinTemperature::trackLowest)
            : readings.transform(STEP, Row.class, MinTemperature::trackLowest),
        Row.class);
  }

  private static Handler<Reading> trackLowest(KeyedContext<String> context, Output<Row> out) {
    ReducingState<Lowest> lowest = context.register(LOWEST);
    return reading -> out.emit(Row.of(reading.key(), lowest.add(new Lowest(1, reading.value()))));
  }

  @Override
  public Optional<Table<?, ?>> table() {
    return Optional.of(Table.of(STEP, LOWEST, String.class, Row.class, Row::of));
  }

  @Override
  public List<EditableState> editableStates() {
    return List.of(EditableState.of(STEP, LOWEST, String.class, Lowest.class));
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    List<String> sensors = List.of("attic", "cellar", "garden", "kitchen", "roof");
    Random random = new Random(1);
    StringBuilder csv = new StringBuilder("sensor_id,temperature\n");
    for (int i = 0; i < 10_000; i++) {
      String sensor = sensors.get(random.nextInt(sensors.size()));
      double degrees = Math.round(120 + 50 * random.nextGaussian()) / 10.0;
      csv.append(sensor).append(',').append(degrees).append('\n');
    }
    Files.writeString(folder.resolve("readings.csv"), csv);
  }
}
