package dev.apus.internal.graph;

import dev.apus.ApusException;
import dev.apus.function.Action;
import dev.apus.function.Handler;
import dev.apus.function.Inlet;
import dev.apus.function.Message;
import dev.apus.function.Timer;
import dev.apus.function.Timers;
import dev.apus.function.Wiring;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.Declaration;
import dev.apus.internal.state.Erased;
import dev.apus.internal.state.Specs;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.TimerHandle;
import dev.apus.internal.state.TimerKind;
import dev.apus.internal.time.Durations;
import dev.apus.state.KeyedSpec;
import dev.apus.state.OperatorSpec;
import dev.apus.time.TimeDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The half of a step's context that its code uses while it is set up. */
public abstract class Registry implements Wiring<Object> {
  /** How a step wants its keys visited without being asked. */
  public record Schedule(long periodMillis, int keysPerSecond) {}

  public final StateAccess access;
  public final List<Action> openActions = new ArrayList<>();
  public final List<Action> generationActions = new ArrayList<>();
  public final List<Action> closeActions = new ArrayList<>();
  public @Nullable Handler<Timer> timerHandler;
  public @Nullable Handler<Object> visitHandler;
  public @Nullable Schedule visitSchedule;

  /** Whether timers that Apus 0.1 recorded are being fired again, and must give what they gave. */
  public boolean repeatsFirstRelease;

  /** By input. A batched input's handler takes a list of messages. */
  protected final @Nullable Handler<Object>[] handlers;

  protected final boolean[] batched;
  boolean readsIds;
  boolean setsTimers;
  boolean requiresEventTime;
  private final String step;
  private final List<String> inputs;

  protected Registry(String step, List<Input> inputs) {
    this.step = step;
    this.inputs = inputs.stream().map(Input::name).toList();
    access = new StateAccess(step, this::eventTime);
    handlers = Erased.cast(new Handler<?>[inputs.size()]);
    batched = new boolean[inputs.size()];
  }

  /** The id of the current record. */
  protected abstract String id();

  /** Refuses a timer that could never fire. */
  protected abstract void checkTimer(TimeDomain domain);

  @Override
  public final <S> S register(OperatorSpec<S> spec) {
    return access.register(Specs.of(spec));
  }

  @Override
  public final <S> S register(KeyedSpec<S, ?> spec) {
    return access.register(Specs.of(spec));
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
    TimerHandle event = access.timers(TimerKind.EVENT);
    TimerHandle processing = access.timers(TimerKind.PROCESSING);
    return new Timers() {
      @Override
      public void set(TimeDomain domain, long time) {
        if (time != END_OF_INPUT) {
          checkTimer(domain);
        }
        (domain == TimeDomain.EVENT_TIME ? event : processing).set(beforeTheEnd(time));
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
    access.timers(TimerKind.EVENT);
    access.timers(TimerKind.PROCESSING);
  }

  @Override
  public final void onVisit(Handler<Object> handler) {
    visitHandler = only("visits", visitHandler, handler);
  }

  @Override
  public final void onVisit(Duration period, int keysPerSecond, Handler<Object> handler) {
    if (Durations.isBelowMillisecond(period) || keysPerSecond < 1) {
      throw illegal(
          "visits %d keys a second every %s. Give at least 1 key and 1 ms."
              .formatted(keysPerSecond, period));
    }
    onVisit(handler);
    visitSchedule = new Schedule(Durations.capped(period).toMillis(), keysPerSecond);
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
            "input '" + inlet.name() + "'", handlers[input], Erased.<Handler<Object>>cast(handler));
  }

  @Override
  public final <T> void onBatch(Inlet<T> inlet, Handler<List<Message<T>>> handler) {
    on(inlet, Erased.<Handler<T>>cast(handler));
    batched[indexOf(inlet.name())] = true;
  }

  public final List<Declaration> states() {
    return access.slots().stream().map(slot -> slot.declaration).toList();
  }

  public final ApusException illegal(String problem) {
    return new ApusException("Step '" + step + "' " + problem);
  }

  final int indexOf(String input) {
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
}
