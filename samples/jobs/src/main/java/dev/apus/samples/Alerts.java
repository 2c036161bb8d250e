package dev.apus.samples;

import dev.apus.DataStream;
import dev.apus.console.ConsoleJob;
import dev.apus.console.EditableState;
import dev.apus.console.JobSetup;
import dev.apus.console.Table;
import dev.apus.function.CoProcessor;
import dev.apus.function.Dependency;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.BroadcastSpec;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Checks each sensor's latest reading against thresholds that may change while the job runs. */
@Command(name = "alerts", description = "Raise an alert while a sensor is above its threshold.")
public final class Alerts implements ConsoleJob {
  record Reading(String sensor, double temperature) {}

  record Threshold(String sensor, double limit) {}

  record Status(String sensor, double temperature, double limit, boolean alert) {}

  private static final String STEP = "check";
  private static final ValueSpec<Status> LATEST = States.value("latest", Status.class);
  private static final BroadcastSpec<String, Double> LIMITS =
      States.broadcast("limits", String.class, Double.class);
  private static final String EXAMPLE_THRESHOLDS =
      "sensor,limit\nattic,30\ncellar,12\nkitchen,25\n";

  @Option(
      names = "--thresholds",
      paramLabel = "PATH",
      description = "CSV of sensor,limit: a file, or a folder of files. Required with --input.")
  private @Nullable Path thresholds;

  @Override
  public void define(JobSetup setup) {
    DataStream<Threshold> limits =
        setup.readFurtherCsv("thresholds", thresholds, Threshold.class, EXAMPLE_THRESHOLDS);
    setup.write(
        setup
            .readCsv(Reading.class, csv -> csv)
            .keyBy(Reading::sensor)
            .connect(limits.broadcast())
            .transform(STEP, Status.class, Alerts::check)
            .dependingOn(Dependency.INPUTS, Dependency.VISITS),
        Status.class);
  }

  private static CoProcessor.Handlers<Reading, Threshold> check(
      KeyedContext<String> context, Output<Status> out) {
    MapState<String, Double> limits = context.register(LIMITS);
    ValueState<Status> latest = context.register(LATEST);
    Handler<Double> judge =
        temperature -> {
          double limit = limits.get(context.key()).orElse(Double.POSITIVE_INFINITY);
          Status status = new Status(context.key(), temperature, limit, temperature > limit);
          if (status.alert() != latest.get().map(Status::alert).orElse(false)) {
            out.emit(status);
          }
          latest.set(status);
        };
    context.onVisit(sensor -> judge.handle(latest.get().orElseThrow().temperature()));
    return CoProcessor.handlers(
        reading -> judge.handle(reading.temperature()),
        threshold -> {
          limits.put(threshold.sensor(), threshold.limit());
          // This call has no key, so it reaches the sensors' state through a pass over them.
          context.visitKeys();
        });
  }

  @Override
  public Optional<Table<?, ?>> table() {
    return Optional.of(
        Table.of(STEP, LATEST, String.class, Status.class, (sensor, status) -> status));
  }

  @Override
  public List<EditableState> editableStates() {
    return List.of(EditableState.of(STEP, LATEST, String.class, Status.class));
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    StringBuilder csv = new StringBuilder("sensor,temperature\n");
    for (int degrees = 0; degrees <= 28; degrees++) {
      for (String sensor : List.of("attic", "cellar", "kitchen")) {
        csv.append(sensor).append(',').append(degrees).append('\n');
      }
    }
    Files.writeString(folder.resolve("readings.csv"), csv);
  }
}
