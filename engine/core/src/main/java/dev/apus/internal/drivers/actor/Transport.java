package dev.apus.internal.drivers.actor;

import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.EntityRegion;
import dev.apus.internal.sharding.Fragment;
import dev.apus.internal.sharding.FragmentAssembler;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.BehaviorInterceptor;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.jspecify.annotations.Nullable;

/**
 * Carries remote messages: as they are within a node, and in fragments wherever they may leave it.
 */
final class Transport {
  private final EntityRegion entities;

  /** Null for an engine that has its journal to itself, and so never sends to another node. */
  private final @Nullable WireFormat wire;

  Transport(EntityRegion entities, @Nullable WireFormat wire) {
    this.entities = entities;
    this.wire = wire;
  }

  void tell(EntityId entity, RemoteMessage message) {
    if (wire == null) {
      entities.tell(entity, message);
    } else {
      Fragment.split(
          wire.encode(message), entities.fragmentBytes(), part -> entities.tell(entity, part));
    }
  }

  void tell(ActorRef<EntityMessage> actor, RemoteMessage message) {
    if (wire == null || actor.path().address().hasLocalScope()) {
      actor.tell(message);
    } else {
      Fragment.split(wire.encode(message), entities.fragmentBytes(), actor::tell);
    }
  }

  Peer peer(EntityId entity, ActorRef<EntityMessage> self) {
    return message -> tell(entity, new RemoteMessage.Control(message, self));
  }

  /** The way back to the sender of a message. */
  Peer senderOf(RemoteMessage.Control control, ActorRef<EntityMessage> self) {
    return new ActorPeer(this, control.sender(), self);
  }

  private record ActorPeer(
      Transport transport, ActorRef<EntityMessage> actor, ActorRef<EntityMessage> self)
      implements Peer {
    @Override
    public void tell(ControlMessage message) {
      transport.tell(actor, new RemoteMessage.Control(message, self));
    }
  }

  /** Has an actor get whole remote messages in place of their fragments. */
  Behavior<EntityMessage> receiving(Behavior<EntityMessage> actor) {
    WireFormat format = wire;
    return format == null ? actor : Behaviors.intercept(() -> new Opener(format), actor);
  }

  private static final class Opener extends BehaviorInterceptor<EntityMessage, EntityMessage> {
    private final WireFormat wire;
    private final FragmentAssembler assembler = new FragmentAssembler();

    Opener(WireFormat wire) {
      super(EntityMessage.class);
      this.wire = wire;
    }

    @Override
    public Behavior<EntityMessage> aroundReceive(
        TypedActorContext<EntityMessage> context,
        EntityMessage message,
        ReceiveTarget<EntityMessage> actor) {
      return message instanceof Fragment fragment
          ? assembler
              .add(fragment)
              .map(bytes -> actor.apply(context, wire.decode(bytes)))
              .orElseGet(Behaviors::same)
          : actor.apply(context, message);
    }
  }
}
