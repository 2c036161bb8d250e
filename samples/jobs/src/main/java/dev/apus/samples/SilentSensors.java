package dev.apus.samples;

import dev.apus.JobStatus;
import dev.apus.StepStream;
import dev.apus.console.ConsoleJob;
import dev.apus.console.JobSetup;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.function.Timers;
import dev.apus.state.MapSpec;
import dev.apus.state.MapState;
import dev.apus.state.States;
import dev.apus.time.TimeDomain;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * Raises an alarm from a timer when a sensor stops reporting, by the times in the input. When the
 * input ends, every sensor has stopped.
 */
@Command(name = "silent-sensors", description = "Raise an alarm when a sensor stops reporting.")
public final class SilentSensors implements ConsoleJob {
  record Report(String key, Instant time) {}

  record Span(long first, long last) {}

  record Alarm(String key, Instant lastSeen, Instant silentAt) {}

  /**
   * The last report in each stretch of time as long as the silence, and the first. Reports may come
   * out of order, and only such ones can begin or end a silence.
   */
  private static final MapSpec<Long, Span> SPANS = States.map("spans", Long.class, Span.class);

  private static final Outlet<Report> LATE = Outlet.of("late", Report.class);

  @Mixin private final TimedInput input = new TimedInput();

  @Option(
      names = "--silence",
      paramLabel = "D",
      description = "How long a sensor may go without a report. Default: 1h.")
  private Duration silence = Duration.ofHours(1);

  @Override
  public void define(JobSetup setup) {
    if (silence.isZero()) {
      throw setup.wrongUsage("Give a --silence above 0.");
    }
    setup.pipeline().pin("--silence", silence.toString());
    StepStream<Alarm> alarms =
        input
            .read(setup, Report.class, Report::time, csv -> csv)
            .keyBy(Report::key)
            .transform("watch", Alarm.class, this::watch);
    setup.write(alarms, Alarm.class);
    setup.writeLate(alarms.output(LATE), Report.class);
  }

  private Handler<Report> watch(KeyedContext<String> context, Output<Alarm> out) {
    MapState<Long, Span> spans = context.register(SPANS);
    Timers timers = context.timers();
    Output<Report> late = context.output(LATE);
    long patience = silence.toMillis();
    context.onTimer(
        timer -> {
          long seen = timer.time() - patience;
          long stretch = Math.floorDiv(seen, patience);
          spans.remove(stretch);
          if (spans.get(stretch + 1).filter(next -> next.first() <= timer.time()).isEmpty()) {
            out.emit(new Alarm(context.key(), Instant.ofEpochMilli(seen), timer.instant()));
          }
        });
    return report -> {
      if (context.isLate()) {
        late.emit(report);
        return;
      }
      long time = context.eventTime();
      long stretch = Math.floorDiv(time, patience);
      Span old = spans.get(stretch).orElse(new Span(time, time));
      Span span = new Span(Math.min(old.first(), time), Math.max(old.last(), time));
      spans.put(stretch, span);
      timers.cancel(TimeDomain.EVENT_TIME, old.last() + patience);
      timers.set(TimeDomain.EVENT_TIME, span.last() + patience);
    };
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
