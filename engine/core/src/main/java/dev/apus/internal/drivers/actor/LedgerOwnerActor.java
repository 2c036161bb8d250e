package dev.apus.internal.drivers.actor;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.protocol.ownership.LedgerOwner;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.EntityMessage;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drives a {@link LedgerOwner}, on a thread of its own, with its ledger as its child. */
final class LedgerOwnerActor extends AbstractBehavior<EntityMessage>
    implements LedgerOwner.Effects {
  private static final Logger LOG = LoggerFactory.getLogger(LedgerOwnerActor.class);

  private record FromLedger(Ledger.Notice notice) implements EntityMessage {}

  private record Callback(Runnable action) implements EntityMessage {}

  private final NodeContext nodeContext;
  private final HostedJob job;
  private final ActorRef<EntityMessage> entity;
  private final ActorRef<EntityMessage> self;
  private final Alarm alarm;
  private final EntityId id;
  private final LedgerOwner owner;
  private @Nullable ActorRef<Ledger.Command> ledger;
  private @Nullable Thread task;
  private byte[] lastPayload = {};
  private boolean isStopped;

  private LedgerOwnerActor(
      ActorContext<EntityMessage> context,
      NodeContext nodeContext,
      HostedJob job,
      EntityId id,
      ActorRef<EntityMessage> entity) {
    super(context);
    this.nodeContext = nodeContext;
    this.job = job;
    this.entity = entity;
    this.id = id;
    self = context.getSelf();
    alarm = new Alarm(nodeContext.timer, this::wake);
    owner = LedgerOwner.of(id, job.local, this);
  }

  /** The entity, which only passes its messages on: it must not block, and a log's reads do. */
  static Function<Runnable, Behavior<EntityMessage>> entity(
      NodeContext nodeContext, HostedJob job, EntityId id) {
    return onStop ->
        Behaviors.setup(
            entity -> {
              ActorRef<EntityMessage> address = entity.getSelf();
              ActorRef<EntityMessage> actor =
                  entity.spawn(
                      Behaviors.setup(
                          own -> new LedgerOwnerActor(own, nodeContext, job, id, address)),
                      "owner",
                      SubtaskActor.DISPATCHER);
              entity.watchWith(actor, EntityMessage.Stop.INSTANCE);
              return Behaviors.receive(EntityMessage.class)
                  .onMessage(EntityMessage.Stop.class, stop -> Behaviors.stopped())
                  .onAnyMessage(
                      message -> {
                        actor.tell(message);
                        return Behaviors.same();
                      })
                  .onSignal(
                      PostStop.class,
                      signal -> {
                        onStop.run();
                        return Behaviors.same();
                      })
                  .build();
            });
  }

  @Override
  public Receive<EntityMessage> createReceive() {
    return newReceiveBuilder()
        .onAnyMessage(this::handle)
        .onSignal(PostStop.class, signal -> leave())
        .build();
  }

  @Override
  public void claim(String ledgerId) {
    ActorRef<Ledger.Notice> notices =
        getContext().messageAdapter(Ledger.Notice.class, FromLedger::new);
    ledger = getContext().spawn(Ledger.create(nodeContext.journal, ledgerId, notices), "ledger");
    getContext().watchWith(ledger, new FromLedger(NodeContext.ledgerStopped(ledgerId)));
  }

  @Override
  public void toLedger(Ledger.Command command) {
    if (command instanceof Ledger.Append append) {
      lastPayload = append.payload();
    }
    requireNonNull(ledger).tell(command);
  }

  @Override
  public Peer peer(EntityId other) {
    return nodeContext.transport.peer(other, entity);
  }

  @Override
  public void perform(Consumer<LedgerAccess> work, Consumer<Optional<FailureReport>> whenDone) {
    task =
        BlockingLedgers.perform(
            nodeContext,
            job,
            work,
            outcome -> self.tell(new Callback(() -> whenDone.accept(outcome))));
  }

  @Override
  public void warn(String message) {
    LOG.warn("{}", message);
  }

  @Override
  public void stop() {
    isStopped = true;
  }

  private void wake() {
    self.tell(new Callback(alarm::rang));
  }

  private Behavior<EntityMessage> handle(EntityMessage message) {
    long now = nodeContext.now();
    if (message instanceof RemoteMessage.Control control) {
      owner.receive(control.message(), nodeContext.transport.senderOf(control, entity), now);
    } else if (message instanceof FromLedger fromLedger) {
      if (id.role() == EntityId.Role.LOG && fromLedger.notice instanceof Ledger.Appended appended) {
        job.tails.add(LogReader.ledgerIdOf(id.job(), id.name()), appended.sequence(), lastPayload);
      }
      owner.receive(fromLedger.notice, now);
    } else if (message instanceof Callback callback) {
      callback.action.run();
    }
    alarm.set(owner.work(now), now);
    return isStopped ? Behaviors.stopped() : this;
  }

  private Behavior<EntityMessage> leave() {
    alarm.cancel();
    if (task != null) {
      task.interrupt();
    }
    return this;
  }
}
