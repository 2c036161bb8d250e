package dev.apus.internal.model.plan;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.util.Unfusible;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.OrderPreservingSink;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepInput;
import dev.apus.internal.model.graph.StepRole;
import dev.apus.internal.model.graph.StreamRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Decides how many subtasks each step has, which steps are fused, and which need a ledger. */
public final class Planner {
  private Planner() {}

  public static Map<String, Integer> parallelism(
      Graph graph, int jobParallelism, Forwarding forwarding) {
    Map<String, Integer> parallelism = new LinkedHashMap<>();
    for (Step step : graph.steps()) {
      int inherited =
          feedsToFollow(step, forwarding).stream()
              .mapToInt(feed -> requireNonNull(parallelism.get(feed.step())))
              .max()
              .orElse(jobParallelism);
      parallelism.put(
          step.name(), step.options().parallelism() > 0 ? step.options().parallelism() : inherited);
    }
    return parallelism;
  }

  /**
   * The sinks that a new generation fuses, where their feeds allow it. One that lingers would hold
   * up its stage's queries and other outputs. With history, a stage's ledger would keep all that
   * its sink has staged.
   */
  public static Set<String> sinksToFuse(Graph graph, boolean keepsHistory) {
    return graph.steps().stream()
        .filter(step -> !keepsHistory && !(step.sink() instanceof Unfusible))
        .filter(step -> step.sink() != null && step.sink().linger().isZero())
        .filter(step -> step.feeds().noneMatch(feed -> isForExceptions(graph, feed)))
        .map(Step::name)
        .collect(Collectors.toSet());
  }

  static List<Stage> stages(
      Graph graph, Map<String, Integer> parallelism, Set<String> sinksToFuse) {
    List<Stage> stages = new ArrayList<>();
    Map<String, Stage> stageOf = new HashMap<>();
    for (Step step : graph.steps()) {
      int subtasks = requireNonNull(parallelism.get(step.name()));
      Stage stage =
          soleForwardFeed(step)
              .map(feed -> stageOf.get(feed.step()))
              .filter(
                  before -> before.parallelism() == subtasks && takes(before, step, sinksToFuse))
              .orElse(null);
      if (stage == null) {
        stage = new Stage(kindOf(step, stageOf), subtasks, new ArrayList<>());
        stages.add(stage);
      }
      stage.steps().add(step);
      stageOf.put(step.name(), stage);
    }
    return stages.stream()
        .map(stage -> new Stage(stage.kind(), stage.parallelism(), List.copyOf(stage.steps())))
        .toList();
  }

  static List<Edge> edges(Graph graph, List<Stage> stages, Forwarding forwarding) {
    Map<String, Stage> stageOf = new HashMap<>();
    stages.forEach(stage -> stage.steps().forEach(step -> stageOf.put(step.name(), stage)));
    Routing betweenUnequal = forwarding == Forwarding.IN_ORDER ? Routing.PINNED : Routing.REBALANCE;
    List<Edge> edges = new ArrayList<>();
    for (Stage to : stages) {
      List<StepInput> inputs = to.head().inputs();
      for (int input = 0; input < inputs.size(); input++) {
        for (StreamRef feed : inputs.get(input).feeds()) {
          Stage from = requireNonNull(stageOf.get(feed.step()));
          Step step = graph.step(feed.step()).orElseThrow();
          boolean uneven =
              feed.routing().kind() == Routing.Kind.FORWARD
                  && from.parallelism() != to.parallelism();
          Routing routing = uneven ? betweenUnequal : feed.routing();
          edges.add(
              new Edge(
                  edges.size(),
                  from,
                  step,
                  step.portIndex(feed.output()),
                  to,
                  input,
                  routing,
                  graph.needsInputIds(to.head())));
        }
      }
    }
    return List.copyOf(edges);
  }

  /** The feeds whose parallelism a step takes on. A broadcast suits any number of receivers. */
  private static List<StreamRef> feedsToFollow(Step step, Forwarding forwarding) {
    if (forwarding == Forwarding.SPREADING) {
      return soleForwardFeed(step)
          .filter(feed -> step.isStateless() || step.sink() instanceof OrderPreservingSink)
          .stream()
          .toList();
    }
    List<StreamRef> feeds =
        step.feeds().filter(feed -> feed.routing().kind() != Routing.Kind.BROADCAST).toList();
    return feeds.stream().allMatch(feed -> feed.routing().kind() == Routing.Kind.FORWARD)
        ? feeds
        : List.of();
  }

  /** Such a stream is all but empty, so its sink should not take the place of another. */
  private static boolean isForExceptions(Graph graph, StreamRef feed) {
    return feed.output().equals(Step.DEAD_LETTERS)
        || (graph.step(feed.step()).orElseThrow().options().role() == StepRole.WINDOW
            && !feed.output().equals(Step.MAIN_OUTPUT));
  }

  /** Two sinks on one thread could each hold a lock or a connection that the other waits for. */
  private static boolean takes(Stage stage, Step step, Set<String> sinksToFuse) {
    return sinksToFuse.contains(step.name())
        ? stage.kind() != Stage.Kind.RELAY && stage.sink().isEmpty()
        : step.isStateless() && stage.head().kind().isSwift();
  }

  private static Optional<StreamRef> soleForwardFeed(Step step) {
    List<StreamRef> feeds = step.feeds().toList();
    return feeds.size() == 1 && feeds.get(0).routing().kind() == Routing.Kind.FORWARD
        ? Optional.of(feeds.get(0))
        : Optional.empty();
  }

  private static Stage.Kind kindOf(Step step, Map<String, Stage> stageOf) {
    // Lanes multiply at a relay, so a second one in a row becomes an origin.
    boolean followsRelay =
        step.feeds()
            .anyMatch(feed -> requireNonNull(stageOf.get(feed.step())).kind() == Stage.Kind.RELAY);
    return switch (step.kind()) {
      case SOURCE -> Stage.Kind.SOURCE;
      case SWIFT_MAP -> step.isStateless() && !followsRelay ? Stage.Kind.RELAY : Stage.Kind.SWIFT;
      case TRANSFORM -> Stage.Kind.TRANSFORM;
      case SINK -> Stage.Kind.SINK;
    };
  }
}
