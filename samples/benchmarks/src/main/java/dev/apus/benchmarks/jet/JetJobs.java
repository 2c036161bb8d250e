package dev.apus.benchmarks.jet;

import com.hazelcast.function.BiConsumerEx;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.aggregate.AggregateOperation;
import com.hazelcast.jet.core.Inbox;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.Watermark;
import com.hazelcast.jet.datamodel.KeyedWindowResult;
import com.hazelcast.jet.function.TriFunction;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamSource;
import com.hazelcast.jet.pipeline.WindowDefinition;
import dev.apus.benchmarks.workload.CountTally;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.KeyNames;
import dev.apus.benchmarks.workload.KeyedWorkload;
import dev.apus.benchmarks.workload.OutputTally;
import dev.apus.benchmarks.workload.Shared;
import dev.apus.benchmarks.workload.StatelessWorkload;
import dev.apus.benchmarks.workload.WindowTally;
import dev.apus.benchmarks.workload.WindowWorkload;
import java.util.function.Consumer;

/** The jobs. State is an array that is changed in place, and outputs count without a snapshot. */
public final class JetJobs {
  private record KeyStats(long key, long count, double sum, double min) {}

  private record NamedEvent(String key, double value) {}

  private record NamedStats(String key, long count, double sum, double min) {}

  private JetJobs() {}

  /** The running count, sum and minimum of each key, until the input ends. */
  public static void runKeyed(KeyedWorkload workload) {
    runKeyed(
        workload,
        GeneratorProcessor.source(workload.input()),
        GeneratorProcessor.Event::key,
        (stats, key, event) -> {
          update(stats, event.value());
          return new KeyStats(key, (long) stats[0], stats[1], stats[2]);
        },
        (tally, stats) -> tally.add(stats.key, stats.count, stats.sum, stats.min));
  }

  /** The same with strings for keys. */
  public static void runWithNamedKeys(KeyedWorkload workload) {
    runKeyed(
        workload,
        GeneratorProcessor.source(
            workload.input(), at -> new NamedEvent(KeyNames.nameOf(at.key()), at.value())),
        NamedEvent::key,
        (stats, key, event) -> {
          update(stats, event.value());
          return new NamedStats(key, (long) stats[0], stats[1], stats[2]);
        },
        (tally, stats) -> tally.add(KeyNames.keyOf(stats.key), stats.count, stats.sum, stats.min));
  }

  private static <T, K, R> void runKeyed(
      KeyedWorkload workload,
      StreamSource<T> source,
      FunctionEx<T, K> keyOf,
      TriFunction<double[], K, T, R> step,
      BiConsumerEx<OutputTally, R> add) {
    Shared<KeyedWorkload> shared = Shared.of(KeyedWorkload.class, workload);
    Pipeline pipeline = Pipeline.create();
    pipeline
        .readFrom(source)
        .withoutTimestamps()
        .groupingKey(keyOf)
        .mapStateful(() -> new double[] {0, 0, Double.POSITIVE_INFINITY}, step)
        .writeTo(
            sink(
                () -> {
                  KeyedWorkload outputs = shared.get();
                  OutputTally tally = outputs.newTally();
                  return new Digesting<R>(
                      stats -> add.accept(tally, stats), () -> outputs.publish(tally.take()));
                }));
    LocalJet.runToEnd(pipeline);
  }

  private static void update(double[] stats, double value) {
    stats[0]++;
    stats[1] += value;
    stats[2] = Math.min(stats[2], value);
  }

  /** A map and a filter, until the input ends. */
  public static void runStateless(StatelessWorkload workload) {
    Shared<StatelessWorkload> shared = Shared.of(StatelessWorkload.class, workload);
    Pipeline pipeline = Pipeline.create();
    pipeline
        .readFrom(GeneratorProcessor.source(workload.input()))
        .withoutTimestamps()
        .map(
            event ->
                new GeneratorProcessor.Event(event.key(), StatelessWorkload.convert(event.value())))
        .filter(event -> StatelessWorkload.keeps(event.key()))
        .writeTo(
            sink(
                () -> {
                  StatelessWorkload outputs = shared.get();
                  CountTally tally = new CountTally();
                  return new Digesting<GeneratorProcessor.Event>(
                      event -> StatelessWorkload.add(tally, event.key(), event.value()),
                      () -> outputs.publish(tally.take()));
                }));
    LocalJet.runToEnd(pipeline);
  }

  /** Each key's count and sum in tumbling windows, until the input ends. */
  public static void runWindows(WindowWorkload workload) {
    Shared<WindowWorkload> shared = Shared.of(WindowWorkload.class, workload);
    Pipeline pipeline = Pipeline.create();
    pipeline
        .readFrom(GeneratorProcessor.source(workload.input()))
        .withNativeTimestamps(0)
        .groupingKey(GeneratorProcessor.Event::key)
        .window(WindowDefinition.tumbling(WindowWorkload.SIZE_MILLIS))
        .aggregate(
            AggregateOperation.withCreate(() -> new double[2])
                .<GeneratorProcessor.Event>andAccumulate(
                    (total, event) -> {
                      total[0]++;
                      total[1] += event.value();
                    })
                .andCombine(
                    (total, other) -> {
                      total[0] += other[0];
                      total[1] += other[1];
                    })
                .andExportFinish(double[]::clone))
        .writeTo(
            sink(
                () -> {
                  WindowTally tally = new WindowTally();
                  return new Digesting<KeyedWindowResult<Long, double[]>>(
                      window ->
                          tally.add(
                              window.key(),
                              window.end(),
                              (long) window.result()[0],
                              window.result()[1]),
                      () -> shared.get().publish(tally.take()));
                }));
    LocalJet.runToEnd(pipeline);
  }

  private static <T> Sink<T> sink(SupplierEx<Processor> processors) {
    return Sinks.fromProcessor(
        "digest", ProcessorMetaSupplier.of(Generator.PARTITIONS, processors));
  }

  private record Digesting<T>(Consumer<T> add, Runnable publish) implements Processor {
    @Override
    public void process(int ordinal, Inbox inbox) {
      inbox.drain(add);
      publish.run();
    }

    @Override
    public boolean tryProcessWatermark(Watermark watermark) {
      return true;
    }
  }
}
