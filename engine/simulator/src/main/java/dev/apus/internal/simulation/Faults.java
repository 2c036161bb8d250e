package dev.apus.internal.simulation;

/**
 * Chooses what a fault takes down. One node of a cluster at a time is killed, cut off or frozen.
 * One that is cut off or frozen comes back in time, or else is written off and runs on.
 */
final class Faults {
  private final Cluster cluster;

  /** Whether a node is in trouble, or has yet to be replaced. */
  private boolean isNodeFaulty;

  Faults(Cluster cluster) {
    this.cluster = cluster;
  }

  void strike(Incarnation victim) {
    World world = cluster.world;
    double luck = world.random.nextDouble();
    if (luck < 0.15) {
      // The command to start it again is then on its way when the node fails.
      victim.crash();
      after(10, () -> strike(victim.slot.node));
    } else if (luck < 0.35) {
      strike(victim.slot.node);
    } else if (luck < 0.45) {
      cluster.moveShard(world.pick(cluster.graph.name(), victim.address.shard()));
    } else if (luck < 0.6) {
      victim.slot.abandon(victim);
    } else {
      victim.crash();
    }
  }

  void strike(OwnerEntity victim) {
    if (victim.isAlive() && cluster.world.chance(0.6)) {
      victim.stop();
    }
    if (cluster.world.chance(0.6)) {
      strike(victim.node);
    }
  }

  void kill(SimulatedNode node) {
    if (mayFail(node)) {
      isNodeFaulty = true;
      node.kill();
      cluster.isolate(node);
      after(1500, () -> writeOff(node));
    } else if (cluster.members().contains(node) && cluster.isRunning()) {
      cluster.simulation.restart();
    } else {
      node.kill();
    }
  }

  private void strike(SimulatedNode node) {
    World world = cluster.world;
    if (!node.isAlive() || node.isFrozen() || !world.isFaulty()) {
      return;
    }
    if (world.chance(0.25)) {
      kill(node);
    } else if (mayFail(node)) {
      isNodeFaulty = true;
      if (world.chance(0.6)) {
        node.freeze();
      }
      cluster.isolate(node);
      after(1000, world.chance(0.2) ? () -> heal(node) : () -> writeOff(node));
    }
  }

  private boolean mayFail(SimulatedNode node) {
    return cluster.isRunning()
        && !isNodeFaulty
        && cluster.members().contains(node)
        && cluster.members().stream()
            .anyMatch(
                other -> !other.equals(node) && other.membership.isHostOf(cluster.graph.name()));
  }

  private void heal(SimulatedNode node) {
    cluster.isolate(null);
    node.thaw();
    isNodeFaulty = false;
  }

  private void writeOff(SimulatedNode node) {
    if (!cluster.isRunning()) {
      return;
    }
    cluster.remove(node);
    if (!node.isFrozen()) {
      after(1500, () -> replace(node));
    } else if (cluster.world.chance(0.5)) {
      after(2000, () -> wake(node));
    } else {
      cluster.simulation.frozen.add(() -> wake(node));
    }
  }

  /** It takes a moment to find that it is alone, and a little longer to stop. */
  private void wake(SimulatedNode node) {
    node.thaw();
    after(300, () -> cluster.isolateView(node));
    cluster.world.at(cluster.world.now() + 300, () -> after(1500, () -> replace(node)));
  }

  private void replace(SimulatedNode node) {
    node.kill();
    if (cluster.isRunning()) {
      cluster.join();
      isNodeFaulty = false;
    }
  }

  private void after(int mostMillis, Runnable action) {
    cluster.world.at(cluster.world.now() + cluster.world.random.nextInt(mostMillis), action);
  }
}
