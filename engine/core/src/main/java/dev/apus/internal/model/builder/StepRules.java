package dev.apus.internal.model.builder;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.function.Dependency;
import dev.apus.function.Inlet;
import dev.apus.function.Outlet;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepInput;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.model.state.TimerKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a step must satisfy beyond what the types say. Each refusal names the step and the fix. */
final class StepRules {
  private StepRules() {}

  static void checkInputs(StepBuilder step, @Nullable Codec<Object> keys, List<StepInput> inputs) {
    if (inputs.isEmpty() || inputs.size() > OutputPort.MAX_INPUTS) {
      throw step.illegal(
          "has " + inputs.size() + " inputs. Give it from 1 to " + OutputPort.MAX_INPUTS + ".");
    }
    if (inputs.stream().filter(StepInput::isBroadcast).count() > 1) {
      throw step.illegal(
          "has two broadcast inputs, which its subtasks could see in different orders. Make a union of them.");
    }
    if (keys != null && inputs.stream().noneMatch(StepInput::isKeyed)) {
      throw step.illegal("is keyed, but none of its inputs is. Use keyBy on one.");
    }
    for (StepInput input : inputs) {
      input.feeds().forEach(feed -> checkDeterministic(step, "keys", feed.routing().keys()));
      if (!input.isBroadcast()
          && input.feeds().stream()
              .anyMatch(feed -> feed.routing().kind() == Routing.Kind.BROADCAST)) {
        throw step.illegal(
            "has an input '"
                + input.name()
                + "' that is partly broadcast. Call broadcast() after union().");
      }
      if (keys != null && !input.isBroadcast()) {
        checkKeys(step, keys, input);
      }
    }
  }

  private static void checkKeys(StepBuilder step, Codec<Object> keys, StepInput input) {
    if (!input.isKeyed()) {
      throw step.illegal(
          "is keyed, but its input '"
              + input.name()
              + "' is not. Use keyBy or broadcast on that stream.");
    }
    Schema given = requireNonNull(input.feeds().get(0).routing().keys()).schema();
    if (!given.equals(keys.schema())) {
      throw step.illegal(
          "has keys of %s, but its input '%s' has keys of %s. Use one codec for both."
              .formatted(keys.schema(), input.name(), given));
    }
  }

  private static void checkDeterministic(StepBuilder step, String what, @Nullable Codec<?> keys) {
    if (keys != null && !keys.isDeterministic()) {
      throw step.illegal(
          "has %s of %s, whose codec may write equal values as different bytes, which would split a key. Use a string, or a record with Codec.ofRecord."
              .formatted(what, keys.schema()));
    }
  }

  static void checkIds(Step step) {
    for (StepInput input : step.inputs()) {
      if (input.feeds().stream().map(StreamRef::stream).distinct().count() < input.feeds().size()) {
        throw new ApusException(
            "Step '%s' needs ids, but its input '%s' is a union that has one stream twice, whose records would share theirs. Pass one of the two through a map."
                .formatted(step.name(), input.name()));
      }
    }
  }

  /** One output may be declared in several places, and then has the options of all. */
  static Outlet<Object> merged(StepBuilder step, Outlet<?> first, Outlet<?> second) {
    if (!first.codec().schema().equals(second.codec().schema())) {
      throw step.illegal(
          "has an output '%s' of both %s and %s. Use one Outlet for it."
              .formatted(first.name(), first.codec().schema(), second.codec().schema()));
    }
    Outlet<Object> merged = Unchecked.cast(first);
    Set<Dependency> declared = second.dependencies().orElse(Set.of());
    if (!declared.isEmpty()) {
      if (!declared.equals(first.dependencies().orElse(declared))) {
        throw step.illegal(
            "declares its output '"
                + first.name()
                + "' with different dependencies. Use one Outlet for it.");
      }
      merged = merged.dependingOn(declared.iterator().next(), declared.toArray(Dependency[]::new));
    }
    if (first.idSuffix().isPresent()
        && second.idSuffix().isPresent()
        && !first.idSuffix().equals(second.idSuffix())) {
      throw step.illegal(
          "gives its output '" + first.name() + "' ids in two places. Use one Outlet for it.");
    }
    return first.idSuffix().isPresent() || second.idSuffix().isEmpty()
        ? merged
        : merged.withIds(Unchecked.<Function<Object, String>>cast(second.idSuffix().get()));
  }

  static void checkCode(StepBuilder step, List<StepInput> inputs, DryRunWiring code) {
    for (int i = 0; i < inputs.size(); i++) {
      if (!code.handles(i)) {
        throw step.illegal(
            "has no handler for its input '"
                + inputs.get(i).name()
                + "'. Give it one with on or onBatch, in run.");
      }
    }
    if (!code.keyed && (code.timerHandler != null || code.visitHandler != null)) {
      throw step.illegal("handles timers or visits, but has no keys. Use keyBy on its input.");
    }
    if (step.kind == StepKind.SOURCE && !code.generationActions.isEmpty()) {
      throw step.illegal(
          "is a source, which has no state for onNewGeneration to write. Use onOpen.");
    }
    if (code.setsTimers && code.timerHandler == null) {
      throw step.illegal("sets timers that nothing handles. Call onTimer while it is set up.");
    }
    boolean needsEventTime = code.requiresEventTime;
    for (StateDescriptor state : code.states()) {
      checkState(step, inputs, code, state);
      checkDeterministic(step, "a state '" + state.name() + "' with keys", state.keys());
      needsEventTime |= state.name().equals(TimerKind.EVENT_EXPIRY.stateName());
    }
    if (needsEventTime
        && inputs.stream().anyMatch(input -> !input.timed() && !input.isBroadcast())) {
      throw step.illegal(
          "needs event time, which its input lacks. Call watermarks(...) on every source that feeds it. In SQL, a join or DISTINCT keeps event time only if it bounds time.");
    }
  }

  private static void checkState(
      StepBuilder step, List<StepInput> inputs, DryRunWiring code, StateDescriptor state) {
    if (step.kind == StepKind.SOURCE) {
      throw step.illegal(
          "is a source, which cannot have the state '"
              + state.name()
              + "'. Move it to a step after the source.");
    }
    if (state.kind().isKeyed() && !code.keyed) {
      throw step.illegal(
          "has the keyed state '" + state.name() + "', but no keys. Use keyBy on its input.");
    }
    if (state.kind() == StateKind.BROADCAST && inputs.stream().noneMatch(StepInput::isBroadcast)) {
      throw step.illegal(
          "has the broadcast state '"
              + state.name()
              + "', but no broadcast input. Connect it to stream.broadcast().");
    }
  }

  static List<OutputPort> ports(
      StepBuilder step, List<StepInput> inputs, DryRunWiring code, boolean timedSource) {
    List<OutputPort> ports = new ArrayList<>();
    for (Outlet<?> outlet : code.outlets.values()) {
      if (!code.usedOutlets.contains(outlet.name())) {
        throw step.illegal(
            "never emits to its output '"
                + outlet.name()
                + "'. Call context.output for it while the step is set up.");
      }
      if (!step.namesOutputsByParent() && outlet.idSuffix().isPresent()) {
        throw step.illegal(
            "is a Transform, a window, a join or a table, whose outputs take their ids from its ledger. Remove the id option of '"
                + outlet.name()
                + "'.");
      }
      long triggers = triggers(step, code, outlet);
      boolean timed =
          (timedSource && outlet.name().equals(Step.MAIN_OUTPUT))
              || (!step.dropsEventTime && isTimed(inputs, triggers));
      Function<Object, String> suffix =
          outlet.idSuffix().map(Unchecked::<Function<Object, String>>cast).orElse(null);
      ports.add(
          new OutputPort(outlet.name(), Codecs.erased(outlet.codec()), triggers, suffix, timed));
    }
    long anything =
        OutputPort.INPUTS | (step.kind.isSwift() ? 0 : OutputPort.TIMERS | OutputPort.VISITS);
    ports.add(
        new OutputPort(Step.DEAD_LETTERS, Codecs.erased(BadRecord.CODEC), anything, null, false));
    return List.copyOf(ports);
  }

  private static long triggers(StepBuilder step, DryRunWiring code, Outlet<?> outlet) {
    long triggers =
        outlet
            .dependencies()
            .map(
                declared ->
                    declared.stream()
                        .mapToLong(dependency -> trigger(code, dependency))
                        .reduce(0, (a, b) -> a | b))
            .orElse(OutputPort.INPUTS | (code.handlesTimers() ? OutputPort.TIMERS : 0));
    if (step.namesOutputsByParent() && (triggers & ~OutputPort.INPUTS) != 0) {
      throw step.illegal(
          ("is Swift, so its output '%s' may not depend on timers or visits, and by default an output depends on timers."
                  + " Declare it with dependingOn(Dependency.INPUTS), or make the step a Transform.")
              .formatted(outlet.name()));
    }
    return triggers;
  }

  private static long trigger(DryRunWiring code, Dependency dependency) {
    if (dependency instanceof Inlet<?>) {
      return OutputPort.input(code.indexOf(dependency.name()));
    }
    if (dependency.equals(Dependency.INPUTS)) {
      return OutputPort.INPUTS;
    }
    boolean timers = dependency.equals(Dependency.TIMERS);
    if (timers ? code.timerHandler == null : code.visitHandler == null) {
      throw code.illegal(
          "has an output that depends on "
              + dependency.name()
              + ", which it does not handle. Remove the dependency.");
    }
    return timers ? OutputPort.TIMERS : OutputPort.VISITS;
  }

  private static boolean isTimed(List<StepInput> inputs, long triggers) {
    long followed = (triggers & ~OutputPort.INPUTS) == 0 ? triggers : OutputPort.INPUTS;
    return IntStream.range(0, inputs.size())
        .anyMatch(i -> (followed & OutputPort.input(i)) != 0 && inputs.get(i).timed());
  }
}
