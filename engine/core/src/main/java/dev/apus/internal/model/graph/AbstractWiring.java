package dev.apus.internal.model.graph;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.function.Action;
import dev.apus.function.Handler;
import dev.apus.function.Inlet;
import dev.apus.function.Message;
import dev.apus.function.Timer;
import dev.apus.function.Timers;
import dev.apus.function.Wiring;
import dev.apus.internal.contracts.state.SortKeys;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.DurationLimits;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.internal.model.state.StateRegistry;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.internal.model.state.TimerSet;
import dev.apus.internal.sharding.Watermark;
import dev.apus.state.KeyedSpec;
import dev.apus.state.OperatorSpec;
import dev.apus.time.TimeDomain;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The half of a step's context that its code uses while it is set up. */
public abstract class AbstractWiring implements Wiring<Object> {
  /** How a step wants its keys visited without being asked. */
  public record Schedule(long periodMillis, int keysPerSecond) {}

  protected final StateRegistry registry;
  public final List<Action> openActions = new ArrayList<>();
  public final List<Action> generationActions = new ArrayList<>();
  public final List<Action> closeActions = new ArrayList<>();
  public @Nullable Handler<Timer> timerHandler;
  public @Nullable Handler<Object> visitHandler;
  public @Nullable Schedule visitSchedule;
  public @Nullable Action continuation;

  /** Null unless the step has called {@link #awaitTable}. Its keys count up. */
  public @Nullable OrderedMap<byte[], HeldRecord> held;

  /** Whether the handler of each input is one of {@link #onRun}. */
  public boolean takesRuns;

  /** See {@link #takeLongTurns}. */
  public boolean takesLongTurns;

  /** See {@link #declareOwnCode}. */
  public boolean isOwnCode;

  /** Whether timers that Apus 0.1 recorded are being fired again, and must give what they gave. */
  private boolean repeatsFirstRelease;

  /** By input. A batched input's handler takes a list of messages. */
  protected final @Nullable Handler<Object>[] handlers;

  protected final boolean[] batched;
  public boolean readsIds;
  public boolean setsTimers;
  public boolean requiresEventTime;
  private final String step;
  private final List<String> inputs;

  protected AbstractWiring(String step, List<StepInput> inputs) {
    this.step = step;
    this.inputs = inputs.stream().map(StepInput::name).toList();
    registry = new StateRegistry(step);
    handlers = Unchecked.cast(new Handler<?>[inputs.size()]);
    batched = new boolean[inputs.size()];
  }

  /** Registers a state, and gives the handle of its kind. */
  protected abstract Object handleOf(StateDescriptor state);

  /** Registers the timers of one kind. */
  protected abstract TimerSet timersOf(TimerKind kind);

  protected abstract <T, O> Handler<List<Message<T>>> handlerOf(AsyncCall<T, O> call);

  /** The id of the current record. */
  protected abstract String id();

  /** That of the current record. */
  public abstract SourcePosition position();

  /** Refuses a timer that could never fire. */
  protected abstract void checkTimer(TimeDomain domain);

  @Override
  public final <S> S register(OperatorSpec<S> spec) {
    return Unchecked.cast(handleOf(StateDescriptor.ofSpec(spec)));
  }

  @Override
  public final <S> S register(KeyedSpec<S, ?> spec) {
    return Unchecked.cast(handleOf(StateDescriptor.ofSpec(spec)));
  }

  @Override
  public final Supplier<String> ids() {
    readsIds = true;
    return this::id;
  }

  @Override
  public final void requireEventTime() {
    requiresEventTime = true;
  }

  @Override
  public final Timers timers() {
    setsTimers = true;
    TimerSet event = timersOf(TimerKind.EVENT);
    TimerSet processing = timersOf(TimerKind.PROCESSING);
    return new Timers() {
      @Override
      public void set(TimeDomain domain, long time) {
        if (time != END_OF_INPUT) {
          checkTimer(domain);
        }
        (domain == TimeDomain.EVENT_TIME ? event : processing).set(beforeTheEnd(time));
      }

      @Override
      public Instant setAfter(TimeDomain domain, Duration delay) {
        Instant due = time(domain).plusMillis(DurationLimits.capped(delay).toMillis());
        set(domain, due);
        return due;
      }

      @Override
      public void cancel(TimeDomain domain, long time) {
        (domain == TimeDomain.EVENT_TIME ? event : processing).cancel(beforeTheEnd(time));
      }
    };
  }

  @Override
  public final void onTimer(Handler<Timer> handler) {
    timerHandler = only("timers", timerHandler, handler);
    timersOf(TimerKind.EVENT);
    timersOf(TimerKind.PROCESSING);
  }

  @Override
  public final void onVisit(Handler<Object> handler) {
    visitHandler = only("visits", visitHandler, handler);
  }

  @Override
  public final void onVisit(Duration period, int keysPerSecond, Handler<Object> handler) {
    if (DurationLimits.isBelowMillisecond(period) || keysPerSecond < 1) {
      throw illegal(
          "visits %d keys a second every %s. Give at least 1 key and 1 ms."
              .formatted(keysPerSecond, period));
    }
    onVisit(handler);
    visitSchedule = new Schedule(DurationLimits.capped(period).toMillis(), keysPerSecond);
  }

  @Override
  public final void onOpen(Action action) {
    openActions.add(action);
  }

  @Override
  public final void onNewGeneration(Action action) {
    generationActions.add(action);
  }

  @Override
  public final void onClose(Action action) {
    closeActions.add(action);
  }

  @Override
  public final <T> void on(Inlet<T> inlet, Handler<T> handler) {
    int input = indexOf(inlet.name());
    handlers[input] =
        only(
            "input '" + inlet.name() + "'",
            handlers[input],
            Unchecked.<Handler<Object>>cast(handler));
  }

  @Override
  public final <T> void onBatch(Inlet<T> inlet, Handler<List<Message<T>>> handler) {
    on(inlet, Unchecked.<Handler<T>>cast(handler));
    batched[indexOf(inlet.name())] = true;
  }

  public final <T, O> void onAsync(Inlet<T> inlet, AsyncCall<T, O> call) {
    onBatch(inlet, handlerOf(call));
  }

  /**
   * Handles a key's whole run in one call, so that what it adds up to is written and emitted once.
   * The current record is the run's last.
   */
  public final void onRun(Handler<KeyRun> handler) {
    inputs.forEach(input -> on(Inlet.named(input), handler));
    takesRuns = true;
  }

  /**
   * Has each turn take all the input that waits. It is for a handler whose run costs about the same
   * however short it is, which shorter turns would only slow down.
   */
  public final void takeLongTurns() {
    takesLongTurns = true;
  }

  /** Returns a way to have an action run for the current key soon, before any further record. */
  public final Runnable onContinuation(Action action) {
    continuation = action;
    TimerSet pending = timersOf(TimerKind.CONTINUATION);
    return () -> pending.set(0);
  }

  /** Has the records of the first input kept in state until the second has loaded. */
  public final void awaitTable(Codec<?> records) {
    held = OrderedMap.register(this, "waiting", SortKeys.CODEC, HeldRecord.codec(records));
    timersOf(TimerKind.HELD);
  }

  public final boolean handlesTimers() {
    return timerHandler != null || continuation != null;
  }

  public final boolean repeatsFirstRelease() {
    return repeatsFirstRelease;
  }

  public final void setRepeatsFirstRelease(boolean repeats) {
    repeatsFirstRelease = repeats;
  }

  public final List<StateDescriptor> states() {
    return registry.states();
  }

  public final ApusException illegal(String problem) {
    return new ApusException("Step '" + step + "' " + problem);
  }

  public final int indexOf(String input) {
    if (!inputs.contains(input)) {
      throw illegal("has no input '" + input + "'. Its inputs are " + inputs + ".");
    }
    return inputs.indexOf(input);
  }

  private <H> H only(String what, @Nullable H known, H handler) {
    if (known != null) {
      throw illegal("has two handlers for its " + what + ". Join them in one.");
    }
    return handler;
  }

  /** The watermark must be able to pass every timer. */
  private static long beforeTheEnd(long time) {
    return Math.min(time, Watermark.END - 1);
  }

  /** Says that the step's outputs are made by the engine's code alone, which is deterministic. */
  public final void declareOwnCode() {
    isOwnCode = true;
  }
}
