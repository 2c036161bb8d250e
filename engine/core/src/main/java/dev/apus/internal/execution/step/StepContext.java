package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.function.Handler;
import dev.apus.function.Message;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.execution.async.AsyncHandler;
import dev.apus.internal.execution.column.PositionColumn;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.failure.OutageWait;
import dev.apus.internal.execution.failure.SubtaskThread;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.AsyncCall;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.graph.SourcePosition;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.internal.model.state.TimerSet;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.Watermark;
import dev.apus.time.TimeDomain;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A step's context in a running subtask: what its code registered, and the call under way. */
public final class StepContext extends AbstractWiring implements AsyncHandler.Host {
  /** The index of a call that is not for one record. */
  static final int NO_RECORD = -1;

  private static final int FIRST_OUTPUT_ROWS = 512;

  public final Step step;
  public final StateAccess access;
  public final WorkContext work;
  final PortOutput[] outputs;
  private final long salt;
  private final boolean timed;
  private final @Nullable KeyDecoder keys;

  /** A bit for each input that is a broadcast, as in a trigger. */
  private final long broadcasts;

  private final List<String> namesByInput;

  /** Tells one attempt at a call from all others. */
  long attempt;

  /** What set the call off, as in {@link OutputPort#triggers}; 0 outside a call. */
  long trigger;

  RecordColumns input = RecordColumns.ofBatches(false);
  int index = NO_RECORD;
  int cause;
  boolean inBatch;

  /** The records of the current call, if it is for a batch. */
  int[] batch = {};

  @Nullable String rejection;
  private boolean visitRequested;
  private @Nullable RandomGenerator random;
  private long randomAttempt;

  /** Sets the step's code up. */
  public StepContext(Graph graph, Step step, WorkContext work) {
    super(step.name(), step.inputs());
    this.step = step;
    broadcasts =
        IntStream.range(0, step.inputs().size())
            .filter(input -> step.inputs().get(input).isBroadcast())
            .mapToLong(input -> 1L << input)
            .sum();
    access = new StateAccess(registry, this::eventTime);
    this.work = work;
    salt = KeyWords.hash(step.name().hashCode()) + work.subtask;
    timed = step.isTimed();
    keys = step.keys() == null ? null : new KeyDecoder(step.keys());
    namesByInput =
        step.inputs().stream()
            .map(
                from ->
                    step.name()
                        + (step.sharesAFeed(from) ? "<" + from.name() : "")
                        + (from.isBroadcast() ? "@" + work.subtask : ""))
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

  void setTrigger(long selected) {
    trigger = selected;
  }

  void selectInput(RecordColumns records, boolean isBatched) {
    input = records;
    inBatch = isBatched;
  }

  /** Begins the call for a record, or for {@link #NO_RECORD}. */
  void beginCall(int record, int itsCause) {
    index = record;
    cause = itsCause;
    attempt++;
  }

  void beginBatch(int[] records) {
    batch = records;
    beginCall(records[0], input.causes[records[0]]);
  }

  void beginAttempt() {
    attempt++;
  }

  void forgetRejection() {
    rejection = null;
  }

  /** The step's name, and what tells this call from others that were given the same record. */
  String nameInIds() {
    return (trigger & OutputPort.INPUTS) == 0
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
    return takesRuns || IntStream.range(0, batched.length).anyMatch(this::isBatched);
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
    return Unchecked.cast(outputs[port]);
  }

  @Override
  public int subtask() {
    return work.subtask;
  }

  @Override
  public int parallelism() {
    return work.parallelism;
  }

  @Override
  public Object key() {
    if (!hasKey()) {
      throw illegal(
          "asks for the key in a call that has none. Ask only for keyed records, timers and visits.");
    }
    Cell cell = access.current();
    return cell == null
        ? requireNonNull(step.keys()).fromBytes(input.keyOf(index))
        : requireNonNull(keys).keyOf(cell.word(), cell.longKey());
  }

  /** Without a cell, as in a step that has no state, the key is that of the record. */
  boolean hasKey() {
    return keys != null
        && trigger != 0
        && !isBroadcastCall()
        && (access.current() != null || (index != NO_RECORD && input.hasKey(index)));
  }

  @Override
  public long eventTime() {
    return timeOf(currentCause());
  }

  long timeOf(int row) {
    long time = work.causes.time(row);
    if (time != RecordMetadata.NO_TIME) {
      return time;
    }
    if (!timed) {
      throw withoutEventTime();
    }
    return work.watermark;
  }

  @Override
  public long watermark() {
    return timed || work.watermark == Watermark.END ? work.watermark : Long.MIN_VALUE;
  }

  @Override
  public boolean isLate() {
    return (trigger & OutputPort.INPUTS) != 0 && isLate(cause);
  }

  boolean isLate(int row) {
    long time = work.causes.time(row);
    return work.causes.isLate(row) || (time != RecordMetadata.NO_TIME && time < work.watermark);
  }

  @Override
  public long now() {
    return work.clock;
  }

  @Override
  public RandomGenerator random() {
    if (random == null || randomAttempt != attempt) {
      long unit = KeyWords.hash(KeyWords.hash(salt + work.clock) + work.unit);
      random = new SplittableRandom(KeyWords.hash(unit + placeOfCall()));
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
  public SubtaskThread thread() {
    return work.thread;
  }

  @Override
  public OutageWait newWait() {
    return new OutageWait(
        step.name(), work.thread, !openActions.isEmpty() || !closeActions.isEmpty());
  }

  @Override
  public boolean giveUp(Message<?> record, Throwable failure, int tries) {
    BatchMessage message = (BatchMessage) record;
    return message.invoker().giveUpInBatch(message.index(), failure, tries);
  }

  @Override
  protected Object handleOf(StateDescriptor state) {
    return access.register(state);
  }

  @Override
  protected TimerSet timersOf(TimerKind kind) {
    return access.timers(kind);
  }

  @Override
  protected <T, O> Handler<List<Message<T>>> handlerOf(AsyncCall<T, O> call) {
    return new AsyncHandler<>(call, this);
  }

  @Override
  public SourcePosition position() {
    PositionColumn positions = work.causes.positions;
    return new SourcePosition(positions.partition(currentCause()), positions.offset(cause));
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
      return ~work.causes.placeOf(currentCause());
    }
    return step.keys() == null ? input.placeOf(index) : cause;
  }

  private boolean isBroadcastCall() {
    return (Long.lowestOneBit(trigger) & broadcasts) != 0;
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

  private static List<String> names(List<StateDescriptor> states) {
    return states.stream().map(StateDescriptor::name).toList();
  }
}
