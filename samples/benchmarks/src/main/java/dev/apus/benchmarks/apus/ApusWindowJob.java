package dev.apus.benchmarks.apus;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.WindowedStream;
import dev.apus.benchmarks.workload.CountWorkload;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.Input;
import dev.apus.benchmarks.workload.WindowDigest;
import dev.apus.benchmarks.workload.WindowTally;
import dev.apus.benchmarks.workload.WindowWorkload;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.function.Timers;
import dev.apus.state.MergingAggregator;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import dev.apus.time.WindowResult;
import dev.apus.time.Windows;
import java.nio.file.Path;
import java.time.Duration;

/** Jobs with windows. */
public final class ApusWindowJob {
  record Event(long key, double value, long time) {}

  record Total(long count, double sum) {}

  private static final Codec<Total> TOTAL = Codec.ofRecord(Total.class);

  private ApusWindowJob() {}

  /** Each key's count and sum in each window, until the input ends. */
  public static void run(WindowWorkload workload, boolean combining, Path folder) {
    Pipeline pipeline = Pipeline.named("windows").parallelism(Generator.PARTITIONS);
    WindowedStream<Long, Event> windows =
        events(pipeline, workload.input())
            .window(
                Windows.sliding(
                    Duration.ofMillis(WindowWorkload.SIZE_MILLIS),
                    Duration.ofMillis(workload.slideMillis())));
    (combining ? windows.combining() : windows)
        .aggregate(
            "totals",
            TOTAL,
            TOTAL,
            MergingAggregator.<Event, Total, Total>of(
                () -> new Total(0, 0),
                (total, event) -> new Total(total.count + 1, total.sum + event.value),
                (a, b) -> new Total(a.count + b.count, a.sum + b.sum),
                total -> total))
        .sink("digest", new WindowSink(workload));
    Jobs.runToEnd(pipeline, folder);
  }

  /** Each record sets its key a timer for the end of the input, which emits a count of 1. */
  public static void runTimers(CountWorkload workload, Path folder) {
    Pipeline pipeline = Pipeline.named("timers").parallelism(Generator.PARTITIONS);
    events(pipeline, workload.input())
        .<KeyCount>transform(
            "timers",
            Codec.ofRecord(KeyCount.class),
            (context, out) -> {
              Timers timers = context.timers();
              context.onTimer(timer -> out.emit(new KeyCount(context.key(), 1)));
              return event -> timers.set(TimeDomain.EVENT_TIME, Timers.END_OF_INPUT);
            })
        .sink("digest", ApusCountSink.of(workload));
    Jobs.runToEnd(pipeline, folder);
  }

  private static KeyedStream<Long, Event> events(Pipeline pipeline, Input input) {
    return pipeline
        .source(
            "generator",
            new ApusGeneratorSource<>(
                input,
                /* isBounded= */ true,
                Codec.ofRecord(Event.class),
                at -> new Event(at.key(), at.value(), WindowWorkload.timeOf(at))))
        .watermarks(Watermarks.ofMillis(Event::time, Duration.ZERO))
        .keyBy(Event::key, Codec.LONG);
  }

  private record WindowSink(WindowWorkload workload)
      implements Sink<WindowResult<Long, Total>, WindowDigest> {
    private static final Codec<WindowDigest> DIGESTS = Codec.ofRecord(WindowDigest.class);

    @Override
    public Codec<WindowDigest> stagedCodec() {
      return DIGESTS;
    }

    @Override
    public SinkWriter<WindowResult<Long, Total>, WindowDigest> open(SinkContext context) {
      WindowTally tally = new WindowTally();
      return new SinkWriter<>() {
        @Override
        public void write(WindowResult<Long, Total> result) {
          tally.add(
              result.key(),
              result.window().end().toEpochMilli(),
              result.value().count,
              result.value().sum);
        }

        @Override
        public WindowDigest prepare(long epoch) {
          return tally.take();
        }

        @Override
        public void publish(WindowDigest staged) {
          workload.publish(staged);
        }
      };
    }
  }
}
