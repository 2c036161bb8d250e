package dev.apus.internal.graph;

import dev.apus.ApusException;
import dev.apus.function.Message;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.time.TimeDomain;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** The context in which a step's code is set up once at build, to learn what it registers. */
final class Survey extends Registry {
  final Map<String, Outlet<?>> outlets;
  final Set<String> usedOutlets = new HashSet<>();
  final boolean keyed;
  private final StepBuilder builder;
  private final List<Input> inputs;

  Survey(StepBuilder step, boolean keyed, List<Input> inputs, Map<String, Outlet<?>> outlets) {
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
        || inputs.stream().map(Input::timed).distinct().count() > 1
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
    return new Output<>() {
      @Override
      public void emit(T value) {
        throw outsideCall();
      }

      @Override
      public void emitAt(long eventTime, T value) {
        throw outsideCall();
      }

      @Override
      public void emitFrom(Message<?> parent, T value) {
        throw outsideCall();
      }

      @Override
      public void emitFrom(List<? extends Message<?>> parents, T value) {
        throw outsideCall();
      }
    };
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
  protected String id() {
    throw outsideCall();
  }

  @Override
  protected void checkTimer(TimeDomain domain) {
    throw outsideCall();
  }

  private ApusException outsideCall() {
    return illegal(
        "does something while it is set up that needs a current record. Move that into its handler.");
  }
}
