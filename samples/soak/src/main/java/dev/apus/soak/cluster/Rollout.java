package dev.apus.soak.cluster;

import java.io.IOException;
import java.util.List;

/** Replaces the nodes with the next build as Kubernetes does: start a new one, stop an old one. */
final class Rollout {
  /** What brings the switch about, unless a send of a new record has done so. */
  enum Ending {
    LAST_OLD_NODE_LEAVES,
    REQUEST,
    LAST_OLD_NODE_IS_KILLED
  }

  /** Something that is done as each old node is told to leave. */
  interface Meanwhile {
    void run() throws IOException, InterruptedException;
  }

  private final ClusterRig rig;
  private final Ending ending;
  private final int oldBuild;
  private boolean hasCalledBack;

  Rollout(ClusterRig rig, Ending ending) {
    this.rig = rig;
    this.ending = ending;
    oldBuild = rig.build();
  }

  void run(Meanwhile meanwhile) throws IOException, InterruptedException {
    rig.deployNextBuild();
    while (!oldNodes().isEmpty()) {
      rig.start(rig.build());
      rig.awaitWhole();
      if (ending == Ending.REQUEST && oldNodes().size() <= 2) {
        rig.request(node -> node.build == rig.build(), BankNode.Call.UPGRADE, "");
      }
      List<NodeProcess> old = oldNodes();
      if (old.size() == 1 && ending == Ending.LAST_OLD_NODE_IS_KILLED) {
        old.get(0).kill();
        rig.await(old.get(0) + " to be gone", old.get(0)::isGone);
      } else if (!old.isEmpty()) {
        replace(old.get(0), meanwhile);
      }
    }
    while (true) {
      rig.await("the new build to run the job", () -> isUpgraded() || asksForOldBuild());
      if (isUpgraded()) {
        return;
      }
      callOldBuildBack();
    }
  }

  /** Whether the job stood still until a node of the old build was started again. */
  boolean hasCalledBack() {
    return hasCalledBack;
  }

  /** Does as the job's notice says. The job must take sends while it waits. */
  private void callOldBuildBack() throws IOException, InterruptedException {
    hasCalledBack = true;
    long before = rig.traffic.figures().acknowledged();
    rig.await("a send to be accepted", () -> rig.traffic.figures().acknowledged() > before);
    NodeProcess old = rig.start(oldBuild);
    rig.awaitWhole();
    rig.await("the job to go on", () -> !asksForOldBuild());
    replace(old, () -> {});
  }

  private void replace(NodeProcess old, Meanwhile meanwhile)
      throws IOException, InterruptedException {
    rig.retire(old);
    meanwhile.run();
    rig.await(old + " to leave", old::isGone);
  }

  private boolean isUpgraded() {
    List<NodeProcess> nodes = rig.serving();
    return !nodes.isEmpty()
        && nodes.stream()
            .map(NodeProcess::view)
            .allMatch(view -> view.hostingBuild() == rig.build() && view.notices().isEmpty());
  }

  private boolean asksForOldBuild() {
    List<NodeProcess> nodes = rig.serving();
    return !nodes.isEmpty() && nodes.stream().allMatch(node -> node.view().asksForBuild(oldBuild));
  }

  private List<NodeProcess> oldNodes() {
    return rig.fleet.nodes().stream()
        .filter(node -> node.build == oldBuild && !node.isGone())
        .toList();
  }
}
