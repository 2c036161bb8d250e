package dev.apus.internal.model.builder;

import dev.apus.ApusException;
import dev.apus.function.Handler;
import dev.apus.function.Message;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.AbstractWiring;
import dev.apus.internal.model.graph.AsyncCall;
import dev.apus.internal.model.graph.SourcePosition;
import dev.apus.internal.model.graph.StepInput;
import dev.apus.internal.model.state.OrderedMap;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.internal.model.state.TimerSet;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.state.AggregatingState;
import dev.apus.state.ListState;
import dev.apus.state.ReducingState;
import dev.apus.time.TimeDomain;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** The context in which a step's code is set up once at build, to learn what it registers. */
final class DryRunWiring extends AbstractWiring {
  final Map<String, Outlet<?>> outlets;
  final Set<String> usedOutlets = new HashSet<>();
  final boolean keyed;
  private final StepBuilder builder;
  private final List<StepInput> inputs;

  DryRunWiring(
      StepBuilder step, boolean keyed, List<StepInput> inputs, Map<String, Outlet<?>> outlets) {
    super(step.name, inputs);
    builder = step;
    this.keyed = keyed;
    this.inputs = inputs;
    this.outlets = new LinkedHashMap<>(outlets);
  }

  /** Whether what the step does can depend on what it has seen before, or on what came with it. */
  boolean dependsOnOrder() {
    return !states().isEmpty()
        || visitHandler != null
        || !generationActions.isEmpty()
        // A record without a time of its own takes the watermark, which depends on the order.
        || inputs.stream().map(StepInput::timed).distinct().count() > 1
        || IntStream.range(0, inputs.size())
            .anyMatch(i -> inputs.get(i).isBroadcast() || (keyed && batched[i]));
  }

  boolean handles(int input) {
    return handlers[input] != null;
  }

  @Override
  public <T> Output<T> output(Outlet<T> outlet) {
    outlets.merge(
        outlet.name(), outlet, (first, second) -> StepRules.merged(builder, first, second));

    usedOutlets.add(outlet.name());
    return Unchecked.cast(refusing(Output.class, outlet, this::outsideCall));
  }

  @Override
  public int subtask() {
    return 0;
  }

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public Object key() {
    throw outsideCall();
  }

  @Override
  public long eventTime() {
    throw outsideCall();
  }

  @Override
  public long watermark() {
    throw outsideCall();
  }

  @Override
  public boolean isLate() {
    throw outsideCall();
  }

  @Override
  public long now() {
    throw outsideCall();
  }

  @Override
  public RandomGenerator random() {
    throw outsideCall();
  }

  @Override
  public void reject(String reason) {
    throw outsideCall();
  }

  @Override
  public void visitKeys() {
    throw outsideCall();
  }

  @Override
  protected Object handleOf(StateDescriptor state) {
    registry.add(state);
    if (state.timeToLive() != null) {
      registry.add(TimerKind.expiryIn(state.timeToLive().domain()).descriptor());
    }
    Class<?> type =
        switch (state.kind()) {
          case VALUE -> ValueHandle.class;
          case REDUCING -> ReducingState.class;
          case AGGREGATING -> AggregatingState.class;
          case LIST, OPERATOR_LIST, UNION_LIST -> ListState.class;
          case MAP, BROADCAST, PARTITIONS -> OrderedMap.class;
          case TIMELINE -> Timeline.class;
          case TIMERS -> TimerSet.class;
        };
    return refusing(type, state, () -> registry.usedOutsideCall(state));
  }

  @Override
  protected TimerSet timersOf(TimerKind kind) {
    return (TimerSet) handleOf(kind.descriptor());
  }

  @Override
  protected <T, O> Handler<List<Message<T>>> handlerOf(AsyncCall<T, O> call) {
    return records -> {};
  }

  @Override
  public SourcePosition position() {
    throw outsideCall();
  }

  @Override
  protected String id() {
    throw outsideCall();
  }

  @Override
  protected void checkTimer(TimeDomain domain) {
    throw outsideCall();
  }

  /** No call is made here, so a handle only has to refuse. */
  @SuppressWarnings("ReferenceEquality") // A handle has no other equality.
  private static Object refusing(Class<?> type, Object shown, Supplier<ApusException> refusal) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (handle, method, arguments) -> {
          if (method.getDeclaringClass() != Object.class) {
            throw refusal.get();
          }
          return method.getName().equals("equals") ? handle == arguments[0] : method.invoke(shown);
        });
  }

  private ApusException outsideCall() {
    return illegal(
        "does something while it is set up that needs a current record. Move that into its handler.");
  }
}
