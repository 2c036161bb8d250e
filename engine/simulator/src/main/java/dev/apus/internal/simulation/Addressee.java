package dev.apus.internal.simulation;

import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.sharding.EntityId;

/** Whatever has an address on a node: an entity, or the node's own side of a job or a log. */
abstract class Addressee {
  private record Link(Addressee from, Addressee to) implements Peer {
    @Override
    public void tell(ControlMessage message) {
      from.node.cluster.transmit(from.node, to.node, () -> to.deliver(message, from));
    }
  }

  final SimulatedNode node;
  final World world;
  private boolean isStopped;

  Addressee(SimulatedNode node) {
    this.node = node;
    world = node.cluster.world;
  }

  abstract void receive(ControlMessage message, Peer sender);

  final boolean isAlive() {
    return !isStopped && node.isAlive();
  }

  /** As an entity that has stopped itself, or was stopped by its shard. */
  void stop() {
    isStopped = true;
    node.forget(this);
  }

  /** The way to an entity, wherever its shard is when a message is sent. */
  public final Peer peer(EntityId id) {
    return message -> {
      SimulatedNode home = node.cluster.homeOf(id.shard(), node);
      if (home != null) {
        node.cluster.transmit(
            node, home, () -> home.entity(id).ifPresent(entity -> entity.deliver(message, this)));
      }
    };
  }

  private void deliver(ControlMessage message, Addressee from) {
    if (isAlive()) {
      receive(message, new Link(this, from));
    }
  }
}
