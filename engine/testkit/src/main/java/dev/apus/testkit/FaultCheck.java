package dev.apus.testkit;

import dev.apus.ApusException;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.internal.simulation.Simulation;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a pipeline over one input under many seeds of the simulator, and compares each sink with a
 * faultless run. Each seed loses, repeats and reorders messages, crashes subtasks and the whole
 * process, and lands writes late or never.
 *
 * <pre>{@code
 * FaultCheck.of(Meters::pipeline).input("readings", readings).run(100);
 * }</pre>
 *
 * <p>{@code -Dapus.seed=N} repeats one seed, and {@code -Dapus.seeds=N} sets how many are run.
 */
public final class FaultCheck {
  private final Supplier<Pipeline> pipelines;
  private final Map<String, List<List<?>>> inputs = new LinkedHashMap<>();
  private final Map<String, BiFunction<MemorySink, Object, ?>> aspects = new HashMap<>();
  private final TestSettings settings;

  private FaultCheck(Supplier<Pipeline> pipelines, TestSettings settings) {
    this.pipelines = pipelines;
    this.settings = settings;
  }

  /** Each run takes a new pipeline, so that none sees what another left in a field. */
  public static FaultCheck of(Supplier<Pipeline> pipelines) {
    return of(pipelines, TestSettings.defaults());
  }

  /** Of the settings, the parallelism and the determinism check apply to the runs with faults. */
  public static FaultCheck of(Supplier<Pipeline> pipelines, TestSettings settings) {
    return new FaultCheck(pipelines, settings);
  }

  /** Sets a source's records, with a list for each partition. Other sources are empty. */
  public FaultCheck input(String source, List<?>... partitions) {
    inputs.put(source, List.of(partitions));
    return this;
  }

  /** The same, with the source's handle from any build of the pipeline. */
  @SafeVarargs
  @SuppressWarnings("varargs") // The array is only copied.
  public final <T> FaultCheck input(SourceStream<T> source, List<? extends T>... partitions) {
    return input(HandleNames.sourceOf(source), partitions);
  }

  /**
   * Compares only one aspect of a sink's records, by {@code equals}, where the rest depends on
   * timing. Otherwise their encoded bytes are compared. Their order never is.
   */
  public <T> FaultCheck comparing(String sink, Class<T> type, Function<? super T, ?> aspect) {
    aspects.put(sink, (named, record) -> aspect.apply(named.cast(record, type)));
    return this;
  }

  /**
   * Runs the seeds from 0.
   *
   * @return the faultless run, finished, whose outputs and state can be read until it is closed
   * @throws AssertionError that names the first seed to fail or to differ, and how it did
   * @throws ApusException if the job fails even without faults
   */
  public PipelineDriver run(int seeds) {
    TestSettings.positive("seeds", seeds);
    TestSettings partitioned = settings.withoutCrashes();
    for (Map.Entry<String, List<List<?>>> input : inputs.entrySet()) {
      partitioned = partitioned.withPartitions(input.getKey(), input.getValue().size());
    }
    TestSettings all = partitioned;
    PipelineDriver faultless = PipelineDriver.start(pipelines.get(), all, this::fill);
    try {
      if (faultless.tested.sinks.isEmpty()) {
        throw new ApusException(
            "The pipeline has no sink, so there is nothing to compare. Add one to the stream that is to be checked.");
      }
      aspects.keySet().forEach(faultless.tested::sink);
      faultless.feed(() -> {});
      Simulation.forSeeds(seeds, simulation -> compare(faultless.tested, runOn(simulation, all)));
      return faultless;
    } catch (RuntimeException | AssertionError e) {
      faultless.close();
      throw e;
    }
  }

  private TestPipeline runOn(Simulation simulation, TestSettings all) {
    TestPipeline tested = new TestPipeline(pipelines.get(), all);
    fill(tested);
    try {
      tested.startOn(simulation);
      simulation.await();
      tested.collectOutput(simulation);
      return tested;
    } finally {
      simulation.close();
    }
  }

  private void fill(TestPipeline tested) {
    inputs.forEach(
        (source, partitions) -> {
          for (int i = 0; i < partitions.size(); i++) {
            tested.source(source).add(i, partitions.get(i));
          }
        });
    tested.sources.values().forEach(MemorySource::endAll);
  }

  private void compare(TestPipeline faultless, TestPipeline faulty) {
    for (MemorySink sink : faultless.sinks.values()) {
      BiFunction<MemorySink, Object, ?> aspect =
          aspects.getOrDefault(
              sink.name, (named, record) -> ByteBuffer.wrap(named.codec.toBytes(record)));
      Difference.between(
              sink.records, faulty.sink(sink.name).records, record -> aspect.apply(sink, record))
          .ifPresent(
              difference -> {
                throw new AssertionError(
                    "Sink '"
                        + sink.name
                        + "' differs from a faultless run:"
                        + difference
                        + "\nLook for state outside the registered states. If the results depend on timing,"
                        + " compare what does not with FaultCheck.comparing.");
              });
    }
  }
}
