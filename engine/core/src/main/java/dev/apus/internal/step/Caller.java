package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.function.Action;
import dev.apus.function.Handler;
import dev.apus.function.Message;
import dev.apus.function.Timer;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Input;
import dev.apus.internal.graph.Port;
import dev.apus.internal.graph.Step;
import dev.apus.internal.graph.StepKind;
import dev.apus.internal.sharding.Keys;
import dev.apus.internal.state.Boundary;
import dev.apus.internal.state.Erased;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.TimerKind;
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
public final class Caller {
  public static final String UNUSABLE_KEY =
      "its key is null, holds a null, or has more than " + Keys.MAX_BYTES + " bytes";

  private record GivenUp(int index, Throwable cause, int tries) {}

  public final StepContext context;
  public final Failures failures;
  private final Retries retries;
  private final Step step;
  private final StateAccess access;
  private final Causes causes;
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

  Caller(Graph graph, Step step, Frame frame) {
    this.step = step;
    context = new StepContext(graph, step, frame);
    access = context.access;
    access.provesEncodable =
        step.kind() == StepKind.TRANSFORM && step.options().deadLettersAreRead();
    causes = frame.causes;
    failures = new Failures(context, graph.isRead(step, Step.DEAD_LETTERS));
    retries = new Retries(context, failures, this::undo);
    derivesIds = Arrays.stream(context.outputs).anyMatch(PortOutput::derivesIds);
    checksDeterminism =
        step.kind().isSwift() && !step.options().passthrough() && frame.sampler.isOn();
    returns = frame.thread.returns();
    loopsByInput =
        IntStream.range(0, step.inputs().size()).mapToObj(this::loopsOf).toArray(Loops[]::new);
  }

  /** Lets the determinism check see the state that the current call has written. */
  public void showStateWith(Supplier<byte[]> stateBytes) {
    this.stateBytes = stateBytes;
  }

  /** See {@link TurnHandler#recordsWanted}. It is 0 for any other handler. */
  public int recordsWantedInTurn() {
    return (Object) context.handlerOf(0) instanceof TurnHandler<?> turns
        ? turns.recordsWanted()
        : 0;
  }

  /** Calls the handler of an input for all its records, in order. */
  public void takeAll(int input, Records records, int from, int to) {
    select(input, records);
    if (context.inBatch) {
      int[] indexes = new int[to - from];
      Arrays.setAll(indexes, i -> from + i);
      takeBatch(
          step.keys() == null
              ? indexes
              : IntStream.of(indexes).filter(this::hasKeyIfNeeded).toArray());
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
  void select(int input, Records records) {
    Input selected = step.inputs().get(input);
    select(Port.input(input), context.handlerOf(input), selected.isBroadcast());
    selectedInput = input;
    context.input = records;
    context.inBatch = context.isBatched(input);
    inputCodec = selected.codec();
    copiesInput = !inputCodec.isImmutable();
    isPlain = !copiesInput && !derivesIds && !checksDeterminism;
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
    context.index = index;
    context.cause = cause;
    context.attempt++;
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
      failures.batch = indexes;
      context.index = indexes[0];
      context.cause = context.input.causes[indexes[0]];
      call(indexes);
      givenUp.forEach(this::giveUpAlone);
      givenUp.clear();
    }
  }

  /** See {@link TurnHandler#giveUp}. */
  boolean giveUpInBatch(int index, Throwable cause, int tries) {
    givenUp.add(new GivenUp(index, cause, tries));
    return failures.areRead && !Retries.isFatal(cause);
  }

  /** Fires a timer of the current cell, which no longer has it. */
  void fire(TimerKind kind, long time) {
    Handler<Object> onTimer =
        kind.isExpiry()
            ? timer -> access.expire(kind)
            : Erased.cast(requireNonNull(context.timerHandler));
    selectWithoutRecord(
        Port.TIMERS, onTimer, kind.domain() == TimeDomain.EVENT_TIME ? time : Causes.NO_TIME);
    call(new Timer(kind.domain(), time));
  }

  /** Runs the step's actions for a new generation. They may emit what its timers may. */
  public void beginGeneration() {
    for (Action action : context.generationActions) {
      selectWithoutRecord(Port.TIMERS, unused -> action.run(), Causes.NO_TIME);
      call(action);
    }
  }

  void visit() {
    selectWithoutRecord(Port.VISITS, requireNonNull(context.visitHandler), Causes.NO_TIME);
    call(context.key());
  }

  /** Whether a record can be processed. One with an unusable key is dealt with here instead. */
  boolean hasKeyIfNeeded(int index) {
    if (step.keys() == null
        || access.mode == StateAccess.Mode.WRITE_BROADCAST
        || context.input.hasKey(index)) {
      return true;
    }
    failures.refuseKeyOf(index);
    return false;
  }

  /** Ends a unit of work. Until the next, the step's handles refuse to be used. */
  void rest() {
    context.trigger = 0;
    access.mode = StateAccess.Mode.CLOSED;
    timeHasPassed = false;
  }

  private void select(long trigger, Handler<Object> selected, boolean broadcast) {
    context.trigger = trigger;
    handler = selected;
    access.mode = broadcast ? StateAccess.Mode.WRITE_BROADCAST : StateAccess.Mode.WRITE;
  }

  private void selectWithoutRecord(long trigger, Handler<Object> selected, long time) {
    select(trigger, selected, false);
    context.index = StepContext.NO_RECORD;
    context.cause = causes.add(time);
    context.inBatch = false;
    inputCodec = null;
    copiesInput = false;
  }

  private Loops loopsOf(int input) {
    Handler<Object> own = context.handlerOf(input);
    return own instanceof Pointwise<Object, ?> pointwise
            && ((PortOutput) pointwise.out()).takesValuesAsTheyAre()
        ? new Loops(PointwiseLoop.class, pointwise.callee(), this, pointwise)
        : new Loops(HandlerLoop.class, own, this, own);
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
      if (checksDeterminism && context.frame.sampler.picks()) {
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
      failures.burySubject(subject, rejection);
    }
  }

  void afterCall() {
    returns.increment();
    if (Thread.interrupted()) {
      retries.stopIfInterruptedByEngine();
    }
  }

  private void attempt(Object subject, boolean onFreshCopy) throws Exception {
    context.attempt++;
    Object argument = context.inBatch ? messages(onFreshCopy) : argument(subject, onFreshCopy);
    Boundary.run(() -> handler.handle(argument));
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
      context.frame.sampler.letTimePass();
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
    List<Message<Object>> messages = new ArrayList<>(failures.batch.length);
    for (int index : failures.batch) {
      messages.add(
          new BatchMessage(
              this, context.attempt, index, argument(context.input.value(index), freshCopies)));
    }
    return messages;
  }

  private void undo() {
    access.rollBack();
    context.rejection = null;
    givenUp.clear();
    for (PortOutput output : context.outputs) {
      output.rollBack();
    }
  }

  private void giveUpAlone(GivenUp record) {
    context.inBatch = false;
    context.index = record.index;
    context.cause = context.input.causes[record.index];
    Object subject = context.input.value(record.index);
    if (Retries.isFatal(record.cause)) {
      throw failures.fatal(subject, record.cause);
    }
    failures.giveUp(subject, record.cause, record.tries);
    context.inBatch = true;
  }
}
