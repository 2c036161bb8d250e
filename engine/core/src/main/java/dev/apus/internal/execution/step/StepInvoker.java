package dev.apus.internal.execution.step;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.function.Action;
import dev.apus.function.Handler;
import dev.apus.function.Message;
import dev.apus.function.Output;
import dev.apus.function.Timer;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.execution.async.AsyncHandler;
import dev.apus.internal.execution.column.Loops;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.failure.CallCount;
import dev.apus.internal.execution.failure.Exceptions;
import dev.apus.internal.execution.failure.SubtaskThread;
import dev.apus.internal.execution.state.StateAccess;
import dev.apus.internal.model.graph.FlatMapping;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.graph.Pointwise;
import dev.apus.internal.model.graph.Projecting;
import dev.apus.internal.model.graph.Reducing;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepInput;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.time.TimeDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the calls of one step. A call is the unit of failure: what it emitted and wrote is undone
 * if it throws or rejects, and it is then tried again, made a dead letter, or fails the job. While
 * another system is down it is tried again without limit.
 */
public final class StepInvoker {

  private record GivenUp(int index, Throwable cause, int tries) {}

  public final StepContext context;
  public final FailureHandler failures;
  private final RetryPolicy retries;
  private final Step step;
  private final StateAccess access;
  private final RecordMetadata causes;
  private final SubtaskThread thread;
  private final CallCount returns;
  private final Loops[] loopsByInput;
  private final boolean derivesIds;
  private final boolean checksDeterminism;
  private final List<GivenUp> givenUp = new ArrayList<>();
  private Supplier<byte[]> stateBytes = () -> new byte[0];

  private Handler<Object> handler = value -> {};
  private @Nullable Codec<Object> inputCodec;
  private boolean copiesInput;

  /** Whether a call for a record is no more than handing it to the handler, as most are. */
  private boolean isPlain;

  private boolean timeHasPassed;
  private int selectedInput;

  /** Null unless the step is a look-up. */
  private final @Nullable HeldRecords held;

  private boolean isHolding;

  /** Null unless the step reduces its records. Results with several parents could have no ids. */
  final @Nullable Reduction reduction;

  StepInvoker(Graph graph, Step step, WorkContext work) {
    this.step = step;
    context = new StepContext(graph, step, work);
    access = context.access;
    if (step.kind() == StepKind.TRANSFORM && step.options().deadLettersAreRead()) {
      access.proveEncodable();
    }
    causes = work.causes;
    held = context.held == null ? null : new HeldRecords(context, context.held);
    failures = new FailureHandler(context, graph.isRead(step, Step.DEAD_LETTERS));
    retries = new RetryPolicy(context, failures, this::undo);
    derivesIds = Arrays.stream(context.outputs).anyMatch(PortOutput::derivesIds);
    checksDeterminism =
        step.kind().isSwift() && !step.options().passthrough() && work.sampler.isOn();
    reduction =
        context.handlerOf(0) instanceof Reducing reducing && !derivesIds
            ? new Reduction(context, reducing)
            : null;
    thread = work.thread;
    returns = thread.returns();
    loopsByInput =
        IntStream.range(0, step.inputs().size()).mapToObj(this::loopsOf).toArray(Loops[]::new);
  }

  /** Lets the determinism check see the state that the current call has written. */
  public void showStateWith(Supplier<byte[]> stateBytes) {
    this.stateBytes = stateBytes;
  }

  /** See {@link AsyncHandler#recordsWanted}. It is 0 for any other handler. */
  public int recordsWantedInTurn() {
    return (Object) context.handlerOf(0) instanceof AsyncHandler<?, ?> turns
        ? turns.recordsWanted()
        : 0;
  }

  /** Calls the handler of an input for all its records, in order. */
  public void takeAll(int input, RecordColumns records, int from, int to) {
    select(input, records);
    if (context.inBatch) {
      takeBatch(IntStream.range(from, to).filter(this::hasKeyIfNeeded).toArray());
      return;
    }
    if (reduction != null) {
      NoInline.run(() -> reduction.take(records, from, to));
      afterCall();
      return;
    }
    if (step.keys() == null && isPlain) {
      loopsByInput[selectedInput].run(records, from, to);
      return;
    }
    for (int index = from; index < to; index++) {
      if (hasKeyIfNeeded(index)) {
        take(index, records.causes[index]);
      }
    }
  }

  /** Prepares for calls of one input's handler. */
  void select(int input, RecordColumns records) {
    StepInput selected = step.inputs().get(input);
    boolean holds = isHolding && input == 0;
    select(
        OutputPort.input(input),
        holds ? requireNonNull(held)::hold : context.handlerOf(input),
        selected.isBroadcast());
    selectedInput = input;
    context.selectInput(records, context.isBatched(input));
    inputCodec = context.takesRuns ? null : selected.codec();
    copiesInput = inputCodec != null && !inputCodec.isImmutable();
    isPlain = !copiesInput && !derivesIds && !checksDeterminism && !holds;
  }

  /** Says whether a look-up's records are to wait for its table. */
  public void setHolding(boolean holds) {
    isHolding = holds;
  }

  /** Makes the calls of some records that the current key has held. */
  void releaseHeld(RecordColumns records) {
    int from = records.size;
    requireNonNull(held).releaseTo(records);
    select(0, records);
    takeEach(from, records.size);
  }

  void takeRun(TurnRun run) {
    beginCall(run.last(), context.input.causes[run.last()]);
    call(run);
  }

  /** Calls the handler for some records of a turn. */
  void takeEach(int from, int to) {
    if (isPlain) {
      loopsByInput[selectedInput].run(context.input, from, to);
      return;
    }
    for (int i = from; i < to; i++) {
      take(i, context.input.causes[i]);
    }
  }

  boolean isPlain() {
    return isPlain;
  }

  void beginCall(int index, int cause) {
    context.beginCall(index, cause);
  }

  void recoverRecord(int index, Throwable thrown) {
    recover(context.input.value(index), thrown);
  }

  void concludeRecord(int index) {
    if (context.rejection == null) {
      afterCall();
      access.commit();
    } else {
      conclude(context.input.value(index));
    }
  }

  void takeBatch(int[] indexes) {
    if (indexes.length > 0) {
      context.beginBatch(indexes);
      call(indexes);
      givenUp.forEach(this::giveUpAlone);
      givenUp.clear();
    }
  }

  /** See {@link AsyncHandler.Host#giveUp}. */
  boolean giveUpInBatch(int index, Throwable cause, int tries) {
    givenUp.add(new GivenUp(index, cause, tries));
    return failures.areRead && !Exceptions.isFatal(cause);
  }

  /** Fires a timer of the current cell, which no longer has it. */
  void fire(TimerKind kind, long time) {
    if (kind == TimerKind.CONTINUATION) {
      runWithoutRecord(requireNonNull(context.continuation));
      return;
    }
    Handler<Object> onTimer =
        kind.isExpiry()
            ? timer -> access.expire(kind)
            : Unchecked.cast(requireNonNull(context.timerHandler));
    selectWithoutRecord(
        OutputPort.TIMERS,
        onTimer,
        kind.domain() == TimeDomain.EVENT_TIME ? time : RecordMetadata.NO_TIME);
    call(new Timer(kind.domain(), time));
  }

  /** Runs the step's actions for a new generation. They may emit what its timers may. */
  public void beginGeneration() {
    context.generationActions.forEach(this::runWithoutRecord);
  }

  void visit() {
    selectWithoutRecord(
        OutputPort.VISITS, requireNonNull(context.visitHandler), RecordMetadata.NO_TIME);
    call(context.key());
  }

  /** Whether a record can be processed. One with an unusable key is dealt with here instead. */
  boolean hasKeyIfNeeded(int index) {
    if (step.keys() == null
        || access.mode() == StateAccess.Mode.WRITE_BROADCAST
        || context.input.hasKey(index)) {
      return true;
    }
    failures.refuseKeyOf(index);
    return false;
  }

  /** Ends a unit of work. Until the next, the step's handles refuse to be used. */
  void rest() {
    context.setTrigger(0);
    access.allow(StateAccess.Mode.CLOSED);
    timeHasPassed = false;
    if (reduction != null) {
      reduction.clear();
    }
  }

  private void select(long trigger, Handler<Object> selected, boolean broadcast) {
    context.setTrigger(trigger);
    handler = selected;
    access.allow(broadcast ? StateAccess.Mode.WRITE_BROADCAST : StateAccess.Mode.WRITE);
  }

  void runWithoutRecord(Action action) {
    selectWithoutRecord(OutputPort.TIMERS, unused -> action.run(), RecordMetadata.NO_TIME);
    call(action);
  }

  private void selectWithoutRecord(long trigger, Handler<Object> selected, long time) {
    select(trigger, selected, false);
    context.selectInput(context.input, false);
    context.beginCall(StepContext.NO_RECORD, causes.add(time));
    inputCodec = null;
    copiesInput = false;
  }

  private Loops loopsOf(int input) {
    Handler<Object> own = context.handlerOf(input);
    if (own instanceof Pointwise<Object, ?> step && takesAsTheyAre(step.out())) {
      return new Loops(PointwiseLoop.class, step.callee(), this, step);
    }
    if (own instanceof FlatMapping<Object, ?> step && takesAsTheyAre(step.out())) {
      return new Loops(FlatMapLoop.class, step.function(), this, step);
    }
    if (own instanceof Projecting step && takesAsTheyAre(step.out())) {
      return new Loops(ProjectionLoop.class, step.preparation(), this, step);
    }
    return new Loops(HandlerLoop.class, own, this, own);
  }

  private static boolean takesAsTheyAre(Output<?> out) {
    return ((PortOutput) out).takesValuesAsTheyAre();
  }

  void take(int index, int cause) {
    beginCall(index, cause);
    call(context.input.value(index));
  }

  private void call(Object subject) {
    Throwable thrown = tryOnce(subject);
    if (thrown == null) {
      conclude(subject);
    } else {
      recover(subject, thrown);
    }
  }

  /** Returns what the call threw. */
  private @Nullable Throwable tryOnce(Object subject) {
    try {
      if (checksDeterminism && context.work.sampler.picks()) {
        attemptTwice(subject);
      } else {
        attempt(subject, false);
      }
      return null;
    } catch (Exception | Error e) {
      return e;
    }
  }

  /** Takes a failed call back, and tries it again as often as the step allows. */
  private void recover(Object subject, Throwable first) {
    if (retries.seeThrough(subject, first, () -> tryOnce(subject))) {
      conclude(subject);
    }
  }

  /** Ends a call that returned. */
  private void conclude(Object subject) {
    afterCall();
    String rejection = context.rejection;
    if (rejection == null) {
      access.commit();
    } else {
      undo();
      failures.deadLetterSubject(subject, rejection);
    }
  }

  void afterCall() {
    returns.increment();
    if (thread.clearInterrupt()) {
      retries.stopIfInterruptedByEngine();
    }
  }

  private void attempt(Object subject, boolean onFreshCopy) throws Exception {
    context.beginAttempt();
    Object argument = context.inBatch ? messages(onFreshCopy) : argument(subject, onFreshCopy);
    NoInline.run(() -> handler.handle(argument));
    if (derivesIds) {
      for (PortOutput output : context.outputs) {
        output.finishCall();
      }
    }
  }

  private void attemptTwice(Object subject) throws Exception {
    attempt(subject, true);
    afterCall();
    DeterminismCheck first = new DeterminismCheck(context, stateBytes);
    undo();
    if (!timeHasPassed && !first.didNothing()) {
      // Waiting for the wall clock is slow, so it is done for one call of each unit.
      context.work.sampler.letTimePass();
      timeHasPassed = true;
    }
    attempt(subject, false);
    Optional<String> difference = first.differenceFrom(new DeterminismCheck(context, stateBytes));
    if (difference.isPresent()) {
      throw context.illegal(
          ("is Swift, but not deterministic: one call %s. Take time and chance from the context and iterate in a"
                  + " fixed order, or make the step a Transform.")
              .formatted(difference.get()));
    }
  }

  private Object argument(Object value, boolean freshCopy) {
    if (freshCopy && inputCodec != null) {
      return inputCodec.fromBytes(inputCodec.toBytes(value));
    }
    // A batch is kept to be sent again, and may have other readers.
    return copiesInput ? requireNonNull(inputCodec).copy(value) : value;
  }

  private List<Message<Object>> messages(boolean freshCopies) {
    List<Message<Object>> messages = new ArrayList<>(context.batch.length);
    for (int index : context.batch) {
      messages.add(
          new BatchMessage(
              this, context.attempt, index, argument(context.input.value(index), freshCopies)));
    }
    return messages;
  }

  private void undo() {
    access.rollBack();
    context.forgetRejection();
    givenUp.clear();
    for (PortOutput output : context.outputs) {
      output.rollBack();
    }
  }

  private void giveUpAlone(GivenUp record) {
    context.selectInput(context.input, false);
    context.beginCall(record.index, context.input.causes[record.index]);
    Object subject = context.input.value(record.index);
    if (Exceptions.isFatal(record.cause)) {
      throw failures.fatal(subject, record.cause);
    }
    failures.giveUp(subject, record.cause, record.tries);
    context.selectInput(context.input, true);
  }
}
