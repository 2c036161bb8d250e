package dev.apus.internal.drivers.actor;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.protocol.ownership.SubtaskSlot;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.EntityRegion;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;

/** The actor of a {@link SubtaskSlot}, which runs an incarnation as its child. */
final class SubtaskEntity extends AbstractBehavior<EntityMessage> implements SubtaskSlot.Effects {

  /** What an incarnation knows of its place. */
  record ShardContext(
      ActorRef<EntityMessage> entity,
      BiConsumer<EntityId, EntityMessage> neighbours,
      BooleanSupplier isStopping) {}

  record SubtaskFailed(FailureReport failure) implements EntityMessage {}

  private enum Ended implements EntityMessage {
    INSTANCE
  }

  private final NodeContext nodeContext;
  private final HostedJob job;

  private final Runnable onStop;
  private final AtomicBoolean stopping = new AtomicBoolean();
  private final SubtaskSlot slot;
  private boolean isStopped;

  private SubtaskEntity(
      ActorContext<EntityMessage> context,
      NodeContext nodeContext,
      HostedJob job,
      Runnable onStop) {
    super(context);

    this.nodeContext = nodeContext;
    this.job = job;
    this.onStop = onStop;
    slot = new SubtaskSlot(job.local, this);
    // A stopping shard waits for the subtask, which in mid-turn may be waiting for one of its
    // entities. It cannot see its own stop from there, but an idle child is stopped at once.
    context.spawnAnonymous(
        Behaviors.receive(Object.class)
            .onSignal(
                PostStop.class,
                signal -> {
                  stopping.set(true);
                  return Behaviors.same();
                })
            .build());
  }

  static Function<Runnable, Behavior<EntityMessage>> create(
      NodeContext nodeContext, HostedJob job) {
    return onStop ->
        Behaviors.setup(context -> new SubtaskEntity(context, nodeContext, job, onStop));
  }

  @Override
  public Receive<EntityMessage> createReceive() {
    return newReceiveBuilder()
        .onAnyMessage(this::handle)
        .onSignal(PostStop.class, signal -> leave())
        .build();
  }

  @Override
  public void start(SubtaskCommand.Start command, Peer coordinator) {
    ShardContext place =
        new ShardContext(
            getContext().getSelf(), EntityRegion.neighboursOf(getContext()), stopping::get);
    Behavior<SubtaskActor.SubtaskMessage> incarnation =
        SubtaskActor.create(nodeContext, job.local, command, place, coordinator);
    getContext()
        .watchWith(
            getContext().spawnAnonymous(incarnation, SubtaskActor.DISPATCHER), Ended.INSTANCE);
  }

  @Override
  public void forward(ControlMessage message, Peer sender) {
    forward(new SubtaskActor.FromCoordinator(message, sender));
  }

  @Override
  public void stop() {
    isStopped = true;
  }

  private Behavior<EntityMessage> handle(EntityMessage message) {
    if (message instanceof RemoteMessage.Control control) {
      slot.receive(
          control.message(), nodeContext.transport.senderOf(control, getContext().getSelf()));
    } else if (message instanceof SubtaskActor.Repeatable repeatable) {
      forward(repeatable);
    } else if (message instanceof SubtaskFailed failed) {
      slot.failed(failed.failure);
    } else if (message == Ended.INSTANCE) {
      slot.ended();
    }
    return isStopped || message == EntityMessage.Stop.INSTANCE ? Behaviors.stopped() : this;
  }

  private void forward(SubtaskActor.Repeatable message) {
    Address running = slot.running();
    BoundedMailbox mailbox = running == null ? null : nodeContext.mailboxes.get(running);
    if (mailbox != null) {
      mailbox.offer(message);
    }
  }

  private Behavior<EntityMessage> leave() {
    slot.stopped();
    onStop.run();
    return this;
  }
}
