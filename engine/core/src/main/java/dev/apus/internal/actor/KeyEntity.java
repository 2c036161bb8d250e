package dev.apus.internal.actor;

import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.state.Boundary;
import org.apache.pekko.actor.ActorCell;
import org.apache.pekko.actor.ActorContext;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.jspecify.annotations.Nullable;

/**
 * The actor of one key. It is handed the key's cell, and then gets one message for each run, in
 * which it calls the user's code. It does so only on its subtask's thread, so that code never runs
 * beside itself and never blocks a thread that others need.
 */
final class KeyEntity extends ExtensibleBehavior<EntityMessage> {
  record Adopt(KeyLink link) implements EntityMessage {}

  record Release(KeyLink link) implements EntityMessage {}

  enum Run implements EntityMessage {
    INSTANCE
  }

  private final ActorRef<ClusterSharding.ShardCommand> shard;
  private @Nullable KeyLink link;

  private KeyEntity(ActorRef<ClusterSharding.ShardCommand> shard) {
    this.shard = shard;
  }

  static Behavior<EntityMessage> create(ActorRef<ClusterSharding.ShardCommand> shard) {
    return new KeyEntity(shard);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A key that is summoned again has a new link.
  public Behavior<EntityMessage> receive(
      TypedActorContext<EntityMessage> context, EntityMessage message) {
    if (message == Run.INSTANCE) {
      run();
    } else if (message instanceof Adopt adopt) {
      link = adopt.link;
      ActorContext classic = Adapter.toClassic(context.asJava());
      ActorCell cell = (ActorCell) classic;
      link.parts =
          new Object[] {
            classic.self(),
            cell,
            cell.mailbox(),
            cell.mailbox().messageQueue(),
            cell.actor(),
            context,
            this
          };
      link.entity = classic.self();
      if (link.released) {
        passivate(context);
      }
    } else if (message instanceof Release release && release.link == link) {
      passivate(context);
    }
    return message == EntityMessage.Stop.INSTANCE ? Behaviors.stopped() : Behaviors.same();
  }

  @Override
  public Behavior<EntityMessage> receiveSignal(
      TypedActorContext<EntityMessage> context, Signal signal) {
    if (signal instanceof PostStop && link != null) {
      link.entity = null;
      link.lost = true;
    }
    return Behaviors.same();
  }

  @SuppressWarnings("ReferenceEquality") // Threads have no other equality.
  private void run() {
    KeyLink own = link;
    if (own != null && own.offer.thread == Thread.currentThread() && own.isOffered) {
      own.isOffered = false;
      try {
        Boundary.run(own.offer.calls::run);
      } catch (RuntimeException | Error e) {
        own.offer.thrown = e;
      }
    }
  }

  private void passivate(TypedActorContext<EntityMessage> context) {
    link = null;
    shard.tell(new ClusterSharding.Passivate<>(context.asJava().getSelf()));
  }
}
