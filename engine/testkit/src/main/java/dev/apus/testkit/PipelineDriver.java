package dev.apus.testkit;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.Job;
import dev.apus.KeyedState;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.Table;
import dev.apus.ValueStream;
import dev.apus.codec.Codec;
import dev.apus.function.Timer;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.table.TableRows;
import dev.apus.internal.simulation.PipelineGraphs;
import dev.apus.state.KeyedSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs a pipeline on the calling thread, with the engine's own protocol code but no actors, disk or
 * real time. Its sources and sinks are replaced by ones in memory, and are never opened. Its
 * inboxes, subscriptions and journaled streams are real logs, on a simulated disk.
 *
 * <pre>{@code
 * try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
 *   driver.input(readings).send(new Reading("attic", 7), new Reading("attic", 9));
 *   assertEquals(Optional.of(7.0), driver.query(lowest, "attic"));
 * }
 * }</pre>
 *
 * <p>Each call returns when the job has done all that it can, and throws the job's {@link
 * ApusException} if it fails. After each input and each move of the clock the job is crashed and
 * restored, which loses whatever a step keeps outside its registered state.
 */
public final class PipelineDriver implements AutoCloseable {
  final TestPipeline tested;
  final TestWatermarks watermarks;
  private final Pipeline pipeline;
  private final TestRun run;
  private final KeyedStates states;
  private volatile @Nullable DrivenJob job;

  private PipelineDriver(Pipeline pipeline, TestSettings settings) {
    run = new TestRun(pipeline, settings);
    this.pipeline = pipeline;
    tested = run.tested;
    watermarks = new TestWatermarks(run);
    states = new KeyedStates(run.simulation, tested.graph.steps());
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
      driver.run.turns.run(driver.run::start);
      return driver;
    } catch (RuntimeException e) {
      driver.close();
      throw e;
    }
  }

  /** Partition 0 of a source or an inbox. */
  public <T> TestInput<T> input(SourceStream<T> source) {
    MemorySource named = tested.source(HandleNames.sourceOf(source));
    return new TestInput<>(this, named, 0);
  }

  /** The same, by name. Each record is checked against the source's codec as it is sent. */
  public <T> TestInput<T> input(String source, Class<T> type) {
    return new TestInput<>(this, tested.source(source), 0);
  }

  /** As {@link #input(String, Class)}, for records whose type has parameters. */
  public <T> TestInput<T> input(String source, Codec<T> codec) {
    MemorySource named = tested.source(source);
    TestPipeline.checkCanWrite("The records of source '" + source + "'", named.codec(), codec);
    return new TestInput<>(this, named, 0);
  }

  /**
   * What the stream's one sink or subscription has committed, now and later.
   *
   * @throws ApusException if the stream has none, or several
   */
  public <T> TestOutput<T> output(DataStream<T> stream) {
    return output(HandleNames.sinkOf(stream, tested.own), PipelineGraphs.codecOf(stream));
  }

  /** What a sink has committed, now and later. */
  public <T> TestOutput<T> output(String sink, Class<T> type) {
    MemorySink named = tested.sink(sink);
    return new TestOutput<>(run.turns, named.records, record -> named.cast(record, type));
  }

  /** As {@link #output(String, Class)}, for records whose type has parameters. */
  public <T> TestOutput<T> output(String sink, Codec<T> codec) {
    MemorySink named = tested.sink(sink);
    TestPipeline.checkCanRead("The records of sink '" + sink + "'", named.codec, codec);
    return new TestOutput<>(
        run.turns, named.records, record -> codec.fromBytes(named.codec.toBytes(record)));
  }

  /** Ends every source, which fires all event-time timers and windows, and finishes the job. */
  public void endInput() {
    feed(() -> tested.sources.values().forEach(MemorySource::endAll));
  }

  /**
   * Moves the watermark on, with no record, in every partition of every source that has one.
   * Event-time timers before that time fire, and records before it are late from now on. The clock
   * stays.
   *
   * @throws ApusException if the watermark is later already, or no source has one
   */
  public void setWatermark(Instant time) {
    feed(() -> watermarks.setAll(time));
  }

  /** The processing time, which only {@link #advanceClock} moves. */
  public Instant now() {
    return Instant.ofEpochMilli(run.turns.get(run.simulation::now));
  }

  /** Lets time pass. Each processing-time timer and visit on the way happens at its own time. */
  public void advanceClock(Duration time) {
    if (time.isNegative()) {
      throw new ApusException(
          "The clock cannot go back. Give a duration of 0 or more, not " + time + ".");
    }
    feed(() -> run.simulate(() -> run.simulation.advance(time.toMillis())));
  }

  /** The committed state of one key. */
  public <K, V> Optional<V> query(KeyedState<K, V> state, K key) {
    return query(state.step(), PipelineGraphs.specOf(state), key);
  }

  /** The committed value of one key. */
  public <K, V> Optional<V> query(ValueStream<K, V> values, K key) {
    return query(KeyedState.of(values), key);
  }

  /** As {@link #query(KeyedState, Object)}, by the step's name. */
  public <R> Optional<R> query(String step, KeyedSpec<?, R> state, Object key) {
    return read(() -> states.query(step, state, key));
  }

  /** The committed state of every key that has any. The keys need a proper {@code equals}. */
  public <K, V> Map<K, V> scan(KeyedState<K, V> state) {
    return scan(state.step(), PipelineGraphs.specOf(state), state.keys());
  }

  /** The committed value of every key that has one. */
  public <K, V> Map<K, V> scan(ValueStream<K, V> values) {
    return scan(KeyedState.of(values));
  }

  /** As {@link #scan(KeyedState)}, by the step's name. */
  public <K, R> Map<K, R> scan(String step, KeyedSpec<?, R> state, Codec<K> keys) {
    return read(() -> states.scan(step, state, keys));
  }

  /** One key's committed row of a table. */
  public <K, V> Optional<V> query(Table<K, V> table, K key) {
    TableRows<K, V> rows = checked(table);
    return rows.rowOf(key, query(rows.step(), rows.state(), key));
  }

  /** The committed rows of a table. The keys need a proper {@code equals}. */
  public <K, V> Map<K, V> scan(Table<K, V> table) {
    checked(table);
    return read(() -> states.scan(table));
  }

  /**
   * The timers that a key has in the step with this state: those in event time and then those in
   * processing time, each from the earliest.
   */
  public <K> List<Timer> timers(KeyedState<K, ?> state, K key) {
    return timers(state.step(), key);
  }

  /** As {@link #timers(KeyedState, Object)}, by the step's name. */
  public List<Timer> timers(String step, Object key) {
    return read(() -> states.timers(step, key));
  }

  /**
   * The handle of a keyed state, for a test that has none. The types are taken on trust.
   *
   * @param name that of its step, or {@code step/state} if the step has several
   */
  public <K, V> KeyedState<K, V> state(String name) {
    return Unchecked.cast(run.turns.get(() -> HandleNames.stateNamed(name, pipeline)));
  }

  /** The handle of a table, for a test that has none. The types are taken on trust. */
  public <K, V> Table<K, V> table(String name) {
    return Unchecked.cast(TestPipeline.named("table", name, pipeline.tables()));
  }

  /**
   * The job, for handles and application code that need one. Any thread may use it. A send or an
   * edit is an input like any other, and returns when the job has done all that it can, which
   * includes calling its subscribers and watchers. A failure shows as on a real job: in its
   * completion, status and queries. It cannot be backed up, rescaled or upgraded. Closing it closes
   * the driver.
   */
  public Job job() {
    return run.turns.get(
        () -> {
          if (job == null) {
            run.checkOpen();
            job = new DrivenJob(run);
          }
          return job;
        });
  }

  /** Runs the steps' {@code onClose} actions. Outputs can still be read. */
  @Override
  public void close() {
    DrivenJob given = job;
    if (given == null) {
      run.turns.run(run::close);
    } else {
      given.close();
    }
  }

  void feed(Runnable change) {
    run.turns.run(
        () ->
            run.feed(
                () -> {
                  if (run.outcome().equals(Optional.of(Job.Outcome.DRAINED))) {
                    throw new ApusException(
                        "The job has been drained, and takes no more input. Start another driver.");
                  }
                  change.run();
                }));
  }

  /** Fails where a read of a real job's table would. */
  private <K, V> TableRows<K, V> checked(Table<K, V> table) {
    TableRows<K, V> rows = PipelineGraphs.rowsOf(table);
    try {
      rows.guard().ifPresent(guard -> guard.apply(job()).toCompletableFuture().join());
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException own ? own : e;
    }
    return rows;
  }

  private <T> T read(Supplier<T> question) {
    return run.turns.get(
        () -> {
          run.checkOpen();
          return question.get();
        });
  }
}
