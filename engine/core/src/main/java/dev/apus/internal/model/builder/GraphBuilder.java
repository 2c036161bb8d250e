package dev.apus.internal.model.builder;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.DurationLimits;
import dev.apus.internal.contracts.util.Names;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.InitialState;
import dev.apus.internal.model.graph.MirroredTable;
import dev.apus.internal.model.graph.Renames;
import dev.apus.internal.model.graph.Repairs;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.sharding.KeyGroups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;

/** A pipeline while the user is putting it together. */
public final class GraphBuilder {
  private final String name;
  private final Map<String, StepBuilder> steps = new LinkedHashMap<>();
  private final Map<String, String> pins = new TreeMap<>();
  private final Set<String> dropped = new HashSet<>();
  private final Map<String, OptionalInt> lossAccepted = new TreeMap<>();
  private final Map<String, String> renamedSteps = new TreeMap<>();
  private final Map<String, String> renamedStates = new TreeMap<>();
  private final List<InitialState> initialStates = new ArrayList<>();
  private final Map<String, MirroredTable> mirrors = new TreeMap<>();
  private int parallelism;
  private int keyGroups;
  private Optional<Duration> retention = Optional.empty();

  public GraphBuilder(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  public StepBuilder add(String step, StepKind kind) {
    StepBuilder builder = new StepBuilder(this, Names.checked("step", step), kind);
    if (steps.putIfAbsent(step, builder) != null) {
      throw new ApusException("Two steps are named '" + step + "'. Give each its own name.");
    }
    return builder;
  }

  public void parallelism(int subtasks) {
    parallelism = checkedParallelism("job '" + name + "'", subtasks);
  }

  public void keyGroups(int count) {
    if (count < 1 || count > KeyGroups.MAX) {
      throw new ApusException(
          "A job cannot have " + count + " key groups. Give from 1 to " + KeyGroups.MAX + ".");
    }
    keyGroups = count;
  }

  public void retainHistory(Duration length) {
    if (!length.isZero() && DurationLimits.isBelowMillisecond(length)) {
      throw new ApusException(
          "Job '"
              + name
              + "' cannot retain history for "
              + length
              + ". Give a millisecond or more, or zero to let it go.");
    }
    retention = Optional.of(DurationLimits.capped(length));
  }

  public void pin(String setting, String value) {
    pins.put(setting, value);
  }

  /** Pins what a built-in step makes of its state, which no schema shows. */
  public void pinMeaning(String step, String meaning) {
    pin(Graph.meaningPinOf(step), meaning);
  }

  public void drop(String path) {
    dropped.add(path);
  }

  public void acceptLossOrRepeats(String step, OptionalInt version) {
    lossAccepted.put(step, version);
  }

  public void renameStep(String from, String to) {
    rename(renamedSteps, "", Names.checked("step", from), Names.checked("step", to));
  }

  public void renameState(String step, String from, String to) {
    String prefix = Renames.pathOf(Names.checked("step", step), "");
    rename(renamedStates, prefix, Names.checked("state", from), Names.checked("state", to));
  }

  public void mirror(String sink, MirroredTable table) {
    mirrors.put(sink, table);
  }

  public void load(InitialState initial) {
    initialStates.add(initial);
  }

  /** Whether every source that a stream comes from has watermarks so far. */
  public boolean isTimed(List<StreamRef> feeds) {
    return feeds.stream()
        .map(feed -> requireNonNull(steps.get(feed.step())))
        .allMatch(
            step ->
                step.kind == StepKind.SOURCE
                    ? step.hasWatermarks()
                    : !step.dropsEventTime && isTimed(step.feeds().toList()));
  }

  /** Sets up each step's code once to see what it registers, and checks the whole. */
  public Graph build() {
    if (steps.isEmpty()) {
      throw new ApusException("Pipeline '" + name + "' has no steps. Add a source.");
    }
    Map<String, Step> built = new LinkedHashMap<>();
    for (StepBuilder step : steps.values()) {
      build(step, built, new HashSet<>());
    }
    Graph graph =
        new Graph(
            name,
            List.copyOf(built.values()),
            parallelism,
            keyGroups,
            Map.copyOf(pins),
            Set.copyOf(dropped),
            Map.copyOf(lossAccepted),
            new Repairs(
                new Renames(Map.copyOf(renamedSteps), Map.copyOf(renamedStates)),
                List.copyOf(initialStates),
                Map.copyOf(mirrors),
                Map.of()),
            retention,
            Map.of());
    graph.steps().stream().filter(graph::needsInputIds).forEach(StepRules::checkIds);
    RepairRules.check(graph);
    return graph;
  }

  private static void rename(Map<String, String> all, String prefix, String from, String to) {
    boolean isTaken =
        all.entrySet().stream()
            .anyMatch(other -> other.getKey().startsWith(prefix) && other.getValue().equals(to));
    if (all.containsKey(prefix + to)
        || all.entrySet().stream()
            .anyMatch(
                other -> other.getKey().startsWith(prefix) && other.getValue().equals(from))) {
      throw new ApusException(
          "'%s' cannot be renamed to '%s' along with a rename that swaps or chains these names. Run the job with one of them first."
              .formatted(from, to));
    }
    if (from.equals(to) || isTaken || all.putIfAbsent(prefix + from, to) != null) {
      throw new ApusException(
          "'%s' cannot be renamed to '%s'. Give each old name one new name of its own."
              .formatted(from, to));
    }
  }

  private void build(StepBuilder step, Map<String, Step> built, Set<String> waiting) {
    if (built.containsKey(step.name)) {
      return;
    }
    if (!waiting.add(step.name)) {
      throw step.illegal("is fed by its own output. Remove the cycle.");
    }
    step.feeds().forEach(feed -> build(requireNonNull(steps.get(feed.step())), built, waiting));
    Step done = step.build(built);
    built.put(done.name(), done);
  }

  static int checkedParallelism(String of, int subtasks) {
    if (subtasks < 1) {
      throw new ApusException("The parallelism of " + of + " is " + subtasks + ". Give 1 or more.");
    }
    return subtasks;
  }
}
