package dev.apus.internal.model.plan;

import dev.apus.ApusException;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Routing;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.Lane;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One generation of a job. It follows from the graph and what the manifest says of the generation,
 * so every node and every restart makes the same one.
 *
 * @param stages each after those that feed it
 */
public record Plan(
    Graph graph, int generation, KeyGroups keyGroups, List<Stage> stages, List<Edge> edges) {
  /** Each lane has its own marks, probes and buffers, at both of its ends. */
  private static final long MAX_LANES = 5_000_000;

  public static Plan of(
      Graph graph,
      int generation,
      KeyGroups keyGroups,
      Map<String, Integer> parallelism,
      Forwarding forwarding,
      Set<String> sinksToFuse) {
    List<Stage> stages = Planner.stages(graph, parallelism, sinksToFuse);
    List<Edge> edges = Planner.edges(graph, stages, forwarding);
    Plan plan = new Plan(graph, generation, keyGroups, stages, edges);
    plan.checkLanes();
    return plan;
  }

  public Stage stage(String name) {
    return stages.stream().filter(stage -> stage.name().equals(name)).findFirst().orElseThrow();
  }

  public Address address(Stage stage, int subtask) {
    return new Address(graph.name(), generation, stage.name(), subtask);
  }

  public List<Address> addresses(Stage stage) {
    return IntStream.range(0, stage.parallelism())
        .mapToObj(subtask -> address(stage, subtask))
        .toList();
  }

  public List<Edge> edgesFrom(Stage stage) {
    return edges.stream().filter(edge -> edge.from().name().equals(stage.name())).toList();
  }

  /**
   * Whether all of a stage's subtasks come to the same watermarks, because they hear the same
   * sources. So a receiver can wait for all of them, even if some are idle.
   */
  public boolean movesInStep(Stage stage) {
    List<Edge> into = edges.stream().filter(edge -> edge.to().name().equals(stage.name())).toList();
    return switch (stage.kind()) {
      case SOURCE -> false;
      // A relay keeps its input lanes apart.
      case RELAY -> into.size() == 1 && movesInStep(into.get(0).from());
      default ->
          into.stream()
              .allMatch(
                  edge ->
                      edge.routing().kind() != Routing.Kind.FORWARD || movesInStep(edge.from()));
    };
  }

  /**
   * Whether a stage drops the batches that have been taken, and makes them again if need be. A
   * relay keeps what it derives until that is acknowledged, so the bound of its source must cover
   * it.
   */
  public boolean forgetsWhatIsTaken(Stage stage) {
    return stage.kind() == Stage.Kind.SOURCE
        && edgesFrom(stage).stream().noneMatch(edge -> edge.to().kind() == Stage.Kind.RELAY);
  }

  public List<Lane> lanesInto(Stage stage, int subtask) {
    List<Lane> lanes = new ArrayList<>();
    for (Edge edge : edges) {
      if (edge.to().name().equals(stage.name())) {
        int[] feeders = feeders(edge.from());
        edge.sendersOf(subtask)
            .forEach(
                sender -> {
                  for (int feeder : feeders) {
                    lanes.add(
                        new Lane(
                            address(edge.from(), sender),
                            address(stage, subtask),
                            edge.id(),
                            feeder));
                  }
                });
      }
    }
    return lanes;
  }

  /** Whether the subtasks and the feeder of a lane, which exist, go together on its edge. */
  public boolean has(Lane lane) {
    Edge edge = edges.get(lane.edge());
    return (edge.routing().kind() != Routing.Kind.FORWARD
            || lane.from().subtask() == lane.to().subtask())
        && (edge.from().kind() == Stage.Kind.RELAY
            ? lane.feeder() >= 0 && lane.feeder() < laneCountInto(edge.from())
            : lane.feeder() == Lane.DIRECT);
  }

  /** Ordered by feeder, then edge, then receiver. */
  public List<Lane> lanesOutOf(Stage stage, int subtask) {
    List<Lane> lanes = new ArrayList<>();
    for (int feeder : feeders(stage)) {
      for (Edge edge : edgesFrom(stage)) {
        edge.receiversOf(subtask)
            .forEach(
                receiver ->
                    lanes.add(
                        new Lane(
                            address(stage, subtask),
                            address(edge.to(), receiver),
                            edge.id(),
                            feeder)));
      }
    }
    return lanes;
  }

  /** Counts without making any. Edges come in the order of their receivers. */
  private void checkLanes() {
    long total = 0;
    for (Edge edge : edges) {
      total += Math.min(laneCountOf(edge), MAX_LANES + 1) * edge.to().parallelism();
      if (total > MAX_LANES) {
        throw new ApusException(
            ("Job '%s' needs more than %d lanes between its subtasks, counting as far as step '%s'."
                    + " A shuffle has one for each pair of subtasks, so lower the parallelism.")
                .formatted(graph.name(), MAX_LANES, edge.to().name()));
      }
    }
  }

  /** All subtasks of a stage have the same number of input lanes. */
  private long laneCountInto(Stage stage) {
    return edges.stream()
        .filter(edge -> edge.to().name().equals(stage.name()))
        .mapToLong(this::laneCountOf)
        .sum();
  }

  /** Into each of its receivers. */
  private long laneCountOf(Edge edge) {
    long senders = edge.routing().kind() == Routing.Kind.FORWARD ? 1 : edge.from().parallelism();
    return senders * (edge.from().kind() == Stage.Kind.RELAY ? laneCountInto(edge.from()) : 1);
  }

  private int[] feeders(Stage stage) {
    return stage.kind() == Stage.Kind.RELAY
        ? IntStream.range(0, (int) laneCountInto(stage)).toArray()
        : new int[] {Lane.DIRECT};
  }
}
