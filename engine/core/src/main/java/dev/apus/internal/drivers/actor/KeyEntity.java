package dev.apus.internal.drivers.actor;

import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.protocol.entity.KeyEntityState;
import dev.apus.internal.protocol.entity.KeyLink;
import dev.apus.internal.protocol.entity.LiveKeys;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.InlineExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.pekko.actor.ActorCell;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.ExtensibleBehavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.Signal;
import org.apache.pekko.actor.typed.TypedActorContext;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;

/** The actor of a {@link KeyEntityState}. */
final class KeyEntity extends ExtensibleBehavior<EntityMessage> {
  record Adopt(KeyLink link) implements EntityMessage {}

  record Release(KeyLink link) implements EntityMessage {}

  enum Run implements EntityMessage {
    INSTANCE
  }

  /** Starts entities in a subtask's own shard. */
  record InShard(SubtaskEntity.ShardContext place) implements LiveKeys.EntityHost {
    private static final long RETRY_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

    /** They come to ten seconds. */
    private static final int MOST_PAUSES = 632;

    @Override
    public void send(KeyLink link) {
      place.neighbours().accept(link.id, new Adopt(link));
    }

    @Override
    public boolean pause(int pauses) {
      LockSupport.parkNanos((pauses + 1) * RETRY_NANOS);
      return pauses < MOST_PAUSES && !place.isStopping().getAsBoolean();
    }

    @Override
    public Object thread() {
      return Thread.currentThread();
    }
  }

  /** The parts are some of the objects that a message to the actor passes through. */
  private record Handle(org.apache.pekko.actor.ActorRef actor, Object[] parts)
      implements KeyLink.Entity {
    @Override
    public void offer() {
      NoInline.run(() -> InlineExecutor.tellInline(actor, Run.INSTANCE));
    }

    @Override
    public void release(KeyLink link) {
      actor.tell(new Release(link), org.apache.pekko.actor.ActorRef.noSender());
    }

    @Override
    public int prefetch() {
      int sum = 0;
      for (Object part : parts) {
        sum += Prefetch.header(part);
      }
      return sum;
    }
  }

  private final ActorRef<ClusterSharding.ShardCommand> shard;
  private final KeyEntityState state = new KeyEntityState();

  private KeyEntity(ActorRef<ClusterSharding.ShardCommand> shard) {
    this.shard = shard;
  }

  static Behavior<EntityMessage> create(ActorRef<ClusterSharding.ShardCommand> shard) {
    return new KeyEntity(shard);
  }

  @Override
  public Behavior<EntityMessage> receive(
      TypedActorContext<EntityMessage> context, EntityMessage message) {
    if (message == Run.INSTANCE) {
      state.run(Thread.currentThread());
    } else if ((message instanceof Adopt adopt && state.adopt(adopt.link, handleIn(context)))
        || (message instanceof Release release && state.release(release.link))) {
      shard.tell(new ClusterSharding.Passivate<>(context.asJava().getSelf()));
    }
    return message == EntityMessage.Stop.INSTANCE ? Behaviors.stopped() : Behaviors.same();
  }

  @Override
  public Behavior<EntityMessage> receiveSignal(
      TypedActorContext<EntityMessage> context, Signal signal) {
    if (signal instanceof PostStop) {
      state.stopped();
    }
    return Behaviors.same();
  }

  private Handle handleIn(TypedActorContext<EntityMessage> context) {
    ActorCell cell = (ActorCell) Adapter.toClassic(context.asJava());
    Object[] parts = {
      cell.self(),
      cell,
      cell.mailbox(),
      cell.mailbox().messageQueue(),
      cell.actor(),
      context,
      this,
      state
    };
    return new Handle(cell.self(), parts);
  }
}
