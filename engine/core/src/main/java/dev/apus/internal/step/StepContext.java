package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.function.Handler;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Port;
import dev.apus.internal.graph.Registry;
import dev.apus.internal.graph.Step;
import dev.apus.internal.sharding.Keys;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Declaration;
import dev.apus.internal.state.Erased;
import dev.apus.time.TimeDomain;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A step's context in a running subtask: what its code registered, and the call under way. */
public final class StepContext extends Registry {
  /** The index of a call that is not for one record. */
  static final int NO_RECORD = -1;

  private static final int FIRST_OUTPUT_ROWS = 512;

  public final Step step;
  final Frame frame;
  final PortOutput[] outputs;
  private final long salt;
  private final boolean timed;
  private final List<String> namesByInput;

  /** Tells one attempt at a call from all others. */
  long attempt;

  /** What set the call off, as in {@link Port#triggers}; 0 outside a call. */
  long trigger;

  Records input = Records.ofBatches(false);
  int index = NO_RECORD;
  int cause;
  boolean inBatch;
  @Nullable String rejection;
  private boolean visitRequested;
  private @Nullable RandomGenerator random;
  private long randomAttempt;

  /** Sets the step's code up. */
  public StepContext(Graph graph, Step step, Frame frame) {
    super(step.name(), step.inputs());
    this.step = step;
    this.frame = frame;
    salt = Keys.hash(step.name().hashCode()) + frame.subtask;
    timed = step.isTimed();
    namesByInput =
        step.inputs().stream()
            .map(
                from ->
                    step.name()
                        + (step.sharesAFeed(from) ? "<" + from.name() : "")
                        + (from.isBroadcast() ? "@" + frame.subtask : ""))
            .toList();
    outputs =
        step.ports().stream()
            .map(port -> PortOutput.of(this, port, graph.needsIds(step, port)))
            .toArray(PortOutput[]::new);
    reserveOutput(FIRST_OUTPUT_ROWS);
    step.code().accept(this);
    if (step.reading() == null && !names(states()).equals(names(step.states()))) {
      throw illegal(
          "registered %s when the pipeline was built, and now %s. Register the same state every time."
              .formatted(names(step.states()), names(states())));
    }
  }

  /** Whether the code has asked for a pass over the keys since this was last called. */
  public boolean takeVisitRequest() {
    boolean requested = visitRequested;
    visitRequested = false;
    return requested;
  }

  /** The step's name, and what tells this call from others that were given the same record. */
  String nameInIds() {
    return (trigger & Port.INPUTS) == 0
        ? step.name()
        : namesByInput.get(Long.numberOfTrailingZeros(trigger));
  }

  Handler<Object> handlerOf(int input) {
    return requireNonNull(handlers[input]);
  }

  boolean isBatched(int input) {
    return batched[input];
  }

  /**
   * Makes room for more records in the first output. A call that has never had to do that is
   * compiled without the code for it, and so is small enough to be inlined.
   */
  void reserveOutput(int rows) {
    outputs[0].records.reserve(rows);
  }

  boolean takesBatches() {
    return IntStream.range(0, batched.length).anyMatch(this::isBatched);
  }

  @Override
  public <T> Output<T> output(Outlet<T> outlet) {
    int port = step.portIndex(outlet.name());
    if (port < 0) {
      throw illegal(
          "asks for the output '"
              + outlet.name()
              + "' too late. Ask for it every time that the step is set up.");
    }
    return Erased.cast(outputs[port]);
  }

  @Override
  public int subtask() {
    return frame.subtask;
  }

  @Override
  public int parallelism() {
    return frame.parallelism;
  }

  @Override
  public Object key() {
    if (!hasKey()) {
      throw illegal(
          "asks for the key in a call that has none. Ask only for keyed records, timers and visits.");
    }
    Cell cell = access.current;
    return requireNonNull(step.keys()).fromBytes(cell == null ? input.keyOf(index) : cell.key());
  }

  /** Without a cell, as in a step that has no state, the key is that of the record. */
  boolean hasKey() {
    return step.keys() != null
        && trigger != 0
        && !isBroadcastCall()
        && (access.current != null || (index != NO_RECORD && input.hasKey(index)));
  }

  @Override
  public long eventTime() {
    return timeOf(currentCause());
  }

  long timeOf(int row) {
    long time = frame.causes.time(row);
    if (time != Causes.NO_TIME) {
      return time;
    }
    if (!timed) {
      throw withoutEventTime();
    }
    return frame.watermark;
  }

  @Override
  public long watermark() {
    return timed || frame.watermark == Watermark.END ? frame.watermark : Long.MIN_VALUE;
  }

  @Override
  public boolean isLate() {
    return (trigger & Port.INPUTS) != 0 && isLate(cause);
  }

  boolean isLate(int row) {
    long time = frame.causes.time(row);
    return frame.causes.isLate(row) || (time != Causes.NO_TIME && time < frame.watermark);
  }

  @Override
  public long now() {
    return frame.clock;
  }

  @Override
  public RandomGenerator random() {
    if (random == null || randomAttempt != attempt) {
      long unit = Keys.hash(Keys.hash(salt + frame.clock) + frame.unit);
      random = new SplittableRandom(Keys.hash(unit + placeOfCall()));
      randomAttempt = attempt;
    }
    return random;
  }

  @Override
  public void reject(String reason) {
    if (!step.ports().get(outputs.length - 1).dependsOn(trigger)) {
      throw illegal(
          "rejects something that is not a record. Call reject only in the handler of an input.");
    }
    rejection = String.valueOf(reason);
  }

  @Override
  public void visitKeys() {
    if (visitHandler == null || !isBroadcastCall()) {
      throw illegal(
          "asks for a pass over its keys. Do that in the handler of a broadcast input, and handle it with onVisit.");
    }
    visitRequested = true;
  }

  @Override
  protected String id() {
    if (index == NO_RECORD || inBatch || trigger == 0) {
      throw illegal(
          "asks for an id in a call that is not for one record. In a batch, use Message.id.");
    }
    return input.id(index);
  }

  @Override
  protected void checkTimer(TimeDomain domain) {
    if (domain == TimeDomain.EVENT_TIME && !timed) {
      throw withoutEventTime();
    }
  }

  /** A turn moves its records about, and the cause of each is the place at which it came. */
  private long placeOfCall() {
    if (index == NO_RECORD) {
      return ~frame.causes.placeOf(currentCause());
    }
    return step.keys() == null ? input.placeOf(index) : cause;
  }

  private boolean isBroadcastCall() {
    return (trigger & Port.INPUTS) != 0
        && step.inputs().get(Long.numberOfTrailingZeros(trigger)).isBroadcast();
  }

  private int currentCause() {
    if (trigger == 0) {
      throw illegal("asks about the current record outside a call. Ask in a handler.");
    }
    return cause;
  }

  private ApusException withoutEventTime() {
    return illegal(
        "uses event time, which its input lacks. Call watermarks(...) on every source that feeds it.");
  }

  private static List<String> names(List<Declaration> states) {
    return states.stream().map(Declaration::name).toList();
  }
}
