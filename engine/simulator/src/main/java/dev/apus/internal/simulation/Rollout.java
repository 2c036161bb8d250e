package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.protocol.manifest.Build;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Upgrades a simulated job as an operator would. Whatever fails, it keeps nodes of both builds
 * running until the new one has its generation, and then has the old ones leave.
 */
final class Rollout {
  private Optional<Graph> next = Optional.empty();

  void begin(Graph build) {
    next = Optional.of(build);
  }

  boolean isUpgrading() {
    return next.isPresent();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The manifest shows when it is done.
  void advance(Cluster cluster) {
    if (next.isEmpty()) {
      return;
    }
    Build build = Build.of(next.get(), "");
    Map<Boolean, List<SimulatedNode>> byIsNew =
        cluster.members().stream()
            .collect(Collectors.partitioningBy(node -> node.job.build.equals(build)));
    List<SimulatedNode> oldNodes = requireNonNull(byIsNew.get(false));
    List<SimulatedNode> newNodes = requireNonNull(byIsNew.get(true));
    boolean hasSwitched =
        cluster.disk.manifestOf(cluster.graph.name()).orElseThrow().deployment().isSettledOn(build);
    if (newNodes.isEmpty()) {
      cluster.join(next.get());
    } else if (!hasSwitched && oldNodes.isEmpty() && !Build.of(cluster.graph, "").equals(build)) {
      cluster.join();
    } else if (!hasSwitched) {
      newNodes.stream()
          .filter(SimulatedNode::isAccepted)
          .forEach(node -> node.run(() -> node.watcher.upgrade(build)));
    } else if (!oldNodes.isEmpty()) {
      cluster.runWith(next.get());
      cluster.retire(oldNodes.get(0));
      if (cluster.members().size() < cluster.simulation.conditions.nodes()) {
        cluster.join();
      }
    } else {
      cluster.runWith(next.get());
      next = Optional.empty();
    }
  }
}
