package dev.apus.testkit;

import dev.apus.ApusException;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.table.TableRows;
import dev.apus.internal.simulation.PipelineGraphs;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.KeyedSpec;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Runs a pipeline on the calling thread, with the engine's own protocol code but no actors, disk or
 * real time. Its sources and sinks are replaced by ones in memory, and are never opened. Its
 * inboxes, subscriptions and journaled streams are real logs, on a simulated disk.
 *
 * <pre>{@code
 * try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
 *   driver.input("readings", Reading.class).send(new Reading("attic", 7), new Reading("attic", 9));
 *   assertEquals(Optional.of(7.0), driver.query("track", LOWEST, "attic"));
 * }
 * }</pre>
 *
 * <p>Each call returns when the job has done all that it can, and throws the job's {@link
 * ApusException} if it fails. After each input and each move of the clock the job is crashed and
 * restored, which loses whatever a step keeps outside its registered state.
 */
public final class PipelineDriver implements AutoCloseable {
  final TestPipeline tested;
  private final Simulation simulation;
  private final KeyedStates states;
  private final boolean crashes;
  private boolean closed;

  private PipelineDriver(Pipeline pipeline, TestSettings settings) {
    tested = new TestPipeline(pipeline, settings);
    simulation = Simulation.stillAt(settings.start.toEpochMilli());
    states = new KeyedStates(simulation, tested.graph.steps());
    crashes = settings.crashes;
  }

  /** Starts a job with the {@linkplain TestSettings#defaults default settings}. */
  public static PipelineDriver start(Pipeline pipeline) {
    return start(pipeline, TestSettings.defaults());
  }

  /** Starts a job, which has no input yet. */
  public static PipelineDriver start(Pipeline pipeline, TestSettings settings) {
    return start(pipeline, settings, empty -> {});
  }

  /** Starts a job whose sources have input already, which matters to a look-up. */
  static PipelineDriver start(
      Pipeline pipeline, TestSettings settings, Consumer<TestPipeline> fill) {
    PipelineDriver driver = new PipelineDriver(pipeline, settings);
    try {
      fill.accept(driver.tested);
      driver.tested.startOn(driver.simulation);
      driver.settle();
      driver.tested.collectOutput(driver.simulation);
      return driver;
    } catch (RuntimeException e) {
      driver.close();
      throw e;
    }
  }

  /** Partition 0 of a source. Each record is checked against the source's codec as it is sent. */
  public <T> TestInput<T> input(String source, Class<T> type) {
    return new TestInput<>(this, tested.source(source), 0);
  }

  /** As {@link #input(String, Class)}, for records whose type has parameters. */
  public <T> TestInput<T> input(String source, Codec<T> codec) {
    MemorySource named = tested.source(source);
    TestPipeline.checkCanWrite("The records of source '" + source + "'", named.codec(), codec);
    return new TestInput<>(this, named, 0);
  }

  /** What a sink has committed, now and later. */
  public <T> TestOutput<T> output(String sink, Class<T> type) {
    MemorySink named = tested.sink(sink);
    return new TestOutput<>(named.records, record -> named.cast(record, type));
  }

  /** As {@link #output(String, Class)}, for records whose type has parameters. */
  public <T> TestOutput<T> output(String sink, Codec<T> codec) {
    MemorySink named = tested.sink(sink);
    TestPipeline.checkCanRead("The records of sink '" + sink + "'", named.codec, codec);
    return new TestOutput<>(named.records, record -> codec.fromBytes(named.codec.toBytes(record)));
  }

  /** Ends every source, which fires all event-time timers and windows, and finishes the job. */
  public void endInput() {
    feed(() -> tested.sources.values().forEach(MemorySource::endAll));
  }

  /** The processing time, which only {@link #advanceClock} moves. */
  public Instant now() {
    return Instant.ofEpochMilli(simulation.now());
  }

  /** Lets time pass. Each processing-time timer and visit on the way happens at its own time. */
  public void advanceClock(Duration time) {
    if (time.isNegative()) {
      throw new ApusException(
          "The clock cannot go back. Give a duration of 0 or more, not " + time + ".");
    }
    feed(() -> simulation.advance(time.toMillis()));
  }

  /** The committed state of one key. */
  public <R> Optional<R> query(String step, KeyedSpec<?, R> state, Object key) {
    checkOpen();
    return states.query(step, state, key);
  }

  /** The committed state of every key that has any. The keys need a proper {@code equals}. */
  public <K, R> Map<K, R> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    checkOpen();
    return states.scan(step, state, keys);
  }

  /** One key's committed row of a table. */
  public <K, V> Optional<V> query(Table<K, V> table, K key) {
    TableRows<K, V> rows = PipelineGraphs.rowsOf(table);
    return rows.rowOf(key, query(rows.step(), rows.state(), key));
  }

  /** The committed rows of a table. The keys need a proper {@code equals}. */
  public <K, V> Map<K, V> scan(Table<K, V> table) {
    checkOpen();
    return states.scan(table);
  }

  /** Runs the steps' {@code onClose} actions. Outputs can still be read. */
  @Override
  public void close() {
    closed = true;
    simulation.close();
  }

  void feed(Runnable change) {
    checkOpen();
    try {
      change.run();
      process();
    } finally {
      tested.collectOutput(simulation);
    }
  }

  private void process() {
    tested.announceInput(simulation);
    settle();
    if (tested.sources.values().stream().allMatch(MemorySource::hasEnded)) {
      simulation.await();
    } else if (crashes) {
      tested.graph.steps().stream()
          .filter(step -> !timesSilence(step))
          .map(Step::name)
          .forEach(simulation::crash);
      settle();
    }
  }

  private void settle() {
    simulation.advance(0);
  }

  private void checkOpen() {
    if (closed) {
      throw new ApusException("The driver is closed. Start another.");
    }
  }

  /** A source times silence from its own start, so one that kept crashing would never see any. */
  private static boolean timesSilence(Step step) {
    SourceSpec reading = step.reading();
    Watermarks<Object> watermarks = reading == null ? null : reading.watermarks();
    return watermarks != null
        && (watermarks.idleTimeout().isPresent() || watermarks.quietPeriod().isPresent());
  }
}
