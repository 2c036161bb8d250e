package dev.apus;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.internal.contracts.util.Names;
import dev.apus.internal.model.builder.GraphBuilder;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.InitialState;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.log.InboxSource;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.model.plan.PlanText;
import dev.apus.state.KeyedSpec;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A job's sources, steps and sinks. Whatever holds state is known by the name that it is given
 * here, so names must outlast changes to the code.
 */
public final class Pipeline {

  final GraphBuilder graph;
  final PipelineHandles handles = new PipelineHandles(this);

  private Pipeline(String name) {
    graph = new GraphBuilder(Names.checked("job", name));
  }

  /** Begins a pipeline. Its name is that of its job, by which the journal knows it. */
  public static Pipeline named(String name) {
    return new Pipeline(name);
  }

  public String name() {
    return graph.name();
  }

  /**
   * The number of subtasks of each source, and of each step after {@code keyBy} or {@code
   * rebalance}, that has none of its own. Any other step has as many as the step before it. By
   * default it is the number of cores for a new job, and otherwise what the job had. Another value
   * rescales the state.
   */
  public Pipeline parallelism(int subtasks) {
    graph.parallelism(subtasks);
    return this;
  }

  /**
   * The greatest parallelism that the job can ever have (1,024). It is fixed at the first start.
   */
  public Pipeline keyGroups(int count) {
    graph.keyGroups(count);
    return this;
  }

  /**
   * Stores a setting that gives the job's state its meaning, such as the column that is the key.
   * The job then refuses to start with another value.
   */
  public Pipeline pin(String setting, String value) {
    graph.pin(setting, value);
    return this;
  }

  /**
   * Keeps the job's past states for this long, to be read with {@link JournalReader#stateAt}. The
   * journal then holds all that was written in that time, and a restart reads it. The job remembers
   * it, so only a shorter time, or zero, lets history go.
   */
  public Pipeline retainHistory(Duration retention) {
    graph.retainHistory(retention);
    return this;
  }

  /** Allows stored state that the step no longer registers to be deleted. */
  public Pipeline dropState(String step, String state) {
    graph.drop(step + "/" + state);
    return this;
  }

  /** Allows all that is stored for a step that was removed to be deleted. */
  public Pipeline dropStep(String step) {
    graph.drop(step);
    return this;
  }

  /**
   * Gives a step all that is stored under its former name. The job must be drained, as it is in a
   * rolling upgrade. Once it has run under the new name this does nothing, and can be removed.
   */
  public Pipeline renameStep(String from, String to) {
    graph.renameStep(from, to);
    return this;
  }

  /** As {@link #renameStep}, for one state of the step that now has the given name. */
  public Pipeline renameState(String step, String from, String to) {
    graph.renameState(step, from, to);
    return this;
  }

  /**
   * Fills a keyed state from existing data when the job first has that state, before any record is
   * read. The state is loaded whole or not at all, and never again. Of entries with one key, the
   * last counts.
   *
   * @param entries opens a stream of keys, each with what a {@linkplain Job#query query} would give
   *     for it. The stream may be larger than the heap, and is closed at its end
   */
  public <R> Pipeline initialState(
      String step,
      KeyedSpec<?, R> state,
      Supplier<? extends Stream<? extends KeyValue<?, ? extends R>>> entries) {
    graph.load(new InitialState(step, state, entries));
    return this;
  }

  /**
   * Lets a job that is not drained continue with another version of a Swift step. Records that were
   * under way may be lost or repeated, and the journal records that this was accepted. It admits
   * only the version that the step has when the job first starts with this call.
   */
  public Pipeline acceptLossOrRepeats(String step) {
    graph.acceptLossOrRepeats(step, OptionalInt.empty());
    return this;
  }

  /** As {@link #acceptLossOrRepeats(String)}, for the change to this version and no other. */
  public Pipeline acceptLossOrRepeats(String step, int version) {
    graph.acceptLossOrRepeats(step, OptionalInt.of(version));
    return this;
  }

  /** Reads a source as it is. */
  public <T> SourceStream<T> source(String name, Source<T, ?> source) {
    StepBuilder step = graph.add(name, StepKind.SOURCE);
    step.passthrough();
    SourceStream<T> stream =
        SwiftOrderedSource.add(this, step, source, source.codec(), (context, out) -> out::emit);
    step.verbatim();
    return stream;
  }

  /** A source of the records that the application sends, through {@link SourceStream#in}. */
  public <T> SourceStream<T> inbox(String name, Codec<T> codec) {
    return inbox(LogSpec.ofInbox(name, codec));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <T> SourceStream<T> inbox(String name, Class<T> type) {
    return inbox(name, Codec.of(type));
  }

  /**
   * An inbox whose records stay in the journal for a time, so that another job can {@linkplain
   * JournalReader#replay read them again}. The retention holds until a start gives another, which
   * may be zero.
   */
  public <T> SourceStream<T> inbox(String name, Codec<T> codec, Duration retention) {
    return inbox(LogSpec.of(name, LogSpec.Kind.INBOX, codec, retention));
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <T> SourceStream<T> inbox(String name, Class<T> type, Duration retention) {
    return inbox(name, Codec.of(type), retention);
  }

  private <T> SourceStream<T> inbox(LogSpec spec) {
    SourceStream<T> inbox = source(spec.name(), new InboxSource<T>(spec)).parallelism(1);
    handles.inboxes.put(spec.name(), inbox);
    return inbox;
  }

  /**
   * The inboxes so far, by their names. This and the next two are for frameworks that inject
   * handles.
   */
  public Map<String, SourceStream<?>> inboxes() {
    return Collections.unmodifiableMap(handles.inboxes);
  }

  /** The tables so far, by their names. */
  public Map<String, Table<?, ?>> tables() {
    return Collections.unmodifiableMap(handles.tables);
  }

  /**
   * The keyed states so far, but for those of tables, windows and joins.
   *
   * @throws ApusException if the pipeline is illegal
   */
  public List<KeyedState<?, ?>> states() {
    return handles.states();
  }

  /**
   * The plan, for people to read: each step's class, streams and state, and which steps are fused.
   *
   * @throws ApusException if the pipeline is illegal
   */
  public String describe() {
    return plan().text();
  }

  /** As {@link #describe}, as a Mermaid flowchart. */
  public String describeAsMermaid() {
    return plan().mermaid();
  }

  private PlanText plan() {
    return PlanText.of(build(), Runtime.getRuntime().availableProcessors());
  }

  Graph build() {
    return graph.build();
  }
}
