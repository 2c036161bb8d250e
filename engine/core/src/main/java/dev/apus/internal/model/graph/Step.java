package dev.apus.internal.model.graph;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.connector.Sink;
import dev.apus.connector.Source;
import dev.apus.function.Wiring;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.sharding.Rows;
import dev.apus.state.KeyedSpec;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a checked pipeline.
 *
 * @param ports the outputs, of which the last is the dead letters; a sink has none
 * @param states in the order in which the code registers them
 * @param ordered whether the order of its input matters, so that a Swift map needs a ledger
 */
public record Step(
    String name,
    StepKind kind,
    Options options,
    @Nullable Codec<Object> keys,
    List<StepInput> inputs,
    List<OutputPort> ports,
    List<StateDescriptor> states,
    boolean ordered,
    boolean readsIds,
    Consumer<Wiring<Object>> code,
    @Nullable SourceSpec reading,
    @Nullable Sink<Object, Object> sink) {

  public static final String MAIN_INPUT = "in";
  public static final String MAIN_OUTPUT = "out";

  /** No user's output can have this name. */
  public static final String DEAD_LETTERS = "_dead-letters";

  /**
   * What the user has set.
   *
   * @param parallelism 0 if the step has none of its own
   * @param batchRows the most records in a batch that it is sent
   * @param followsTable whether it is only right if it has been sent every change of its tables
   * @param dropsRejected whether a source goes on past a bad row that nothing reads
   */
  public record Options(
      int parallelism,
      int retries,
      int version,
      boolean passthrough,
      boolean mayMerge,
      StepRole role,
      boolean followsTable,
      int batchRows,
      boolean deadLettersAreRead,
      boolean dropsRejected) {
    /** Whether it is an asynchronous step, the only kind that is sent small batches. */
    public boolean takesTurns() {
      return batchRows < Rows.MAX;
    }
  }

  /** Otherwise its outputs are named by their place among all that it emits. */
  public boolean namesOutputsByParent() {
    return kind.isSwift() && !options.role.emitsFromTimers();
  }

  /** Whether it is one of the engine's own in which a record can cause any number of outputs. */
  public boolean fansOut() {
    return options.role == StepRole.TABLE || (options.role == StepRole.WINDOW && inputs.size() > 1);
  }

  /** Whether a call may emit any number of outputs. A window in SQL can give all of its rows. */
  public boolean hasUnlimitedCalls() {
    return fansOut() || (options.role == StepRole.WINDOW && options.followsTable);
  }

  public boolean isStateless() {
    return kind == StepKind.SWIFT_MAP && !ordered;
  }

  public boolean isTimed() {
    return inputs.stream().anyMatch(StepInput::timed);
  }

  /** The feeds of all its inputs. */
  public Stream<StreamRef> feeds() {
    return inputs.stream().flatMap(input -> input.feeds().stream());
  }

  public int portIndex(String name) {
    return ports.stream().map(OutputPort::name).toList().indexOf(name);
  }

  /** Whether records of an input also come by another. */
  public boolean sharesAFeed(StepInput input) {
    return inputs.stream()
        .filter(other -> !other.name().equals(input.name()))
        .flatMap(other -> other.feeds().stream())
        .anyMatch(
            feed -> input.feeds().stream().map(StreamRef::stream).anyMatch(feed.stream()::equals));
  }

  Step connectedTo(
      Function<Step, Source<Object, Object>> sources, Function<Step, Sink<Object, Object>> sinks) {
    SourceSpec newReading =
        reading == null
            ? null
            : new SourceSpec(
                sources.apply(this), reading.watermarks(), reading.rate(), reading.verbatim());
    return new Step(
        name,
        kind,
        options,
        keys,
        inputs,
        ports,
        newReading == null ? states : PartitionState.descriptors(newReading.source()),
        ordered,
        readsIds,
        code,
        newReading,
        sink == null ? null : sinks.apply(this));
  }

  public Optional<StateDescriptor> state(String state) {
    return states.stream().filter(own -> own.name().equals(state)).findFirst();
  }

  /** Refuses a state that cannot be changed from outside the step. */
  public void checkIsEditable(KeyedSpec<?, ?> state) {
    keysOf(state);
    if (options.role != StepRole.USER) {
      throw new ApusException(
          "Step '%s' is a table, a join or a window, whose results would no longer fit its state. Send a correction through its input."
              .formatted(name));
    }
  }

  /** As {@link #checkIsEditable}, for giving it a value. */
  public void checkIsSettable(KeyedSpec<?, ?> state) {
    checkIsEditable(state);
    if (StateDescriptor.ofSpec(state).kind() == StateKind.AGGREGATING) {
      throw new ApusException(
          "State '%s' of step '%s' is an aggregate, whose accumulator cannot be made from a result. Delete it, or send its inputs."
              .formatted(state.name(), name));
    }
  }

  /** The codec of the keys, once it is sure that the step has a keyed state. */
  public Codec<Object> keysOf(KeyedSpec<?, ?> state) {
    StateSchema wanted = StateDescriptor.ofSpec(state).schema();
    List<StateSchema> registered =
        states.stream()
            .map(StateDescriptor::schema)
            .filter(schema -> schema.kind().isKeyed() && schema.kind() != StateKind.TIMERS)
            .toList();
    if (!registered.contains(wanted)) {
      throw new ApusException(
          "Step '%s' has no %s named '%s'. It has %s."
              .formatted(
                  name,
                  wanted,
                  wanted.name(),
                  registered.stream().map(own -> "'" + own.name() + "' (" + own + ")").toList()));
    }
    return requireNonNull(keys);
  }

  /** The bytes of a key whose state a user asks for. */
  public byte[] encodeKey(KeyedSpec<?, ?> state, Object key) {
    return encodeKey(keysOf(state), key);
  }

  /** The same, with what {@link #keysOf} gave. */
  public byte[] encodeKey(Codec<Object> codec, Object key) {
    try {
      return codec.toBytes(key);
    } catch (ClassCastException | CodecException e) {
      throw new ApusException(
          "Step '%s' has keys of %s, and %s is not one. Give a key of that type."
              .formatted(name, codec.schema(), Display.of(key)),
          e);
    }
  }
}
