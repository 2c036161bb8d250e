package dev.apus.internal.actor;

import dev.apus.internal.job.Absence;
import dev.apus.internal.job.Bulletin;
import dev.apus.internal.job.Coordination;
import dev.apus.internal.job.Failure;
import dev.apus.internal.job.Ledgers;
import dev.apus.internal.job.Manifest;
import dev.apus.internal.job.Order;
import dev.apus.internal.subtask.Directive;
import dev.apus.internal.subtask.Report;
import dev.apus.persistence.Ledger;
import dev.apus.sharding.EntityId;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/** The actor of a job's {@link Coordination}, with the manifest's ledger as its child. */
final class CoordinatorEntity extends AbstractBehavior<EntityMessage>
    implements Coordination.Effects {
  /** Keeps the coordinator running, and says what a node wants of the job. */
  record Ping(Directive.Phase wish, ActorRef<Bulletin> replyTo) implements EntityMessage {}

  record Reported(Report report) implements EntityMessage {}

  record Absent(Absence absence) implements EntityMessage {}

  private record FromLedger(Ledger.Notice notice) implements EntityMessage {}

  private record ChoreEnded(Optional<Failure> failure) implements EntityMessage {}

  private enum Wake implements EntityMessage {
    INSTANCE
  }

  private final Hosting hosting;
  private final HostedJob job;
  private final Runnable onStop;
  private final Alarm<EntityMessage> alarm;
  private final Coordination coordination;
  private final ActorRef<Ledger.Command> ledger;
  private final Set<ActorRef<Bulletin>> watchers = new HashSet<>();
  private Optional<Manifest> stored = Optional.empty();
  private long claim;
  private long lastSequence;

  private CoordinatorEntity(
      ActorContext<EntityMessage> context,
      TimerScheduler<EntityMessage> timers,
      Hosting hosting,
      HostedJob job,
      Runnable onStop) {
    super(context);
    this.hosting = hosting;
    this.job = job;
    this.onStop = onStop;
    alarm = new Alarm<>(timers, Wake.INSTANCE);
    coordination = new Coordination(job.graph, hosting.settings.stateMemory(), this);
    ActorRef<Ledger.Notice> notices = context.messageAdapter(Ledger.Notice.class, FromLedger::new);
    ledger =
        context.spawn(
            Ledger.create(hosting.journal, Manifest.ledgerIdOf(job.graph.name()), notices),
            "manifest");
    context.watchWith(
        ledger, new FromLedger(Hosting.ledgerStopped(Manifest.ledgerIdOf(job.graph.name()))));
  }

  static Function<Runnable, Behavior<EntityMessage>> create(Hosting hosting, HostedJob job) {
    return onStop ->
        Behaviors.setup(
            context ->
                Behaviors.withTimers(
                    timers -> new CoordinatorEntity(context, timers, hosting, job, onStop)));
  }

  @Override
  public Receive<EntityMessage> createReceive() {
    return newReceiveBuilder()
        .onMessage(EntityMessage.Stop.class, stop -> Behaviors.stopped())
        .onAnyMessage(this::guard)
        .onSignal(PostStop.class, signal -> leave())
        .build();
  }

  @Override
  public void save(byte[] manifest) {
    ledger.tell(new Ledger.Append(manifest, ++lastSequence, true));
  }

  @Override
  public void send(Order order) {
    hosting.tell(
        EntityId.ofSubtask(order.to()), new SubtaskEntity.Ordered(order, getContext().getSelf()));
  }

  @Override
  public void perform(Consumer<Ledgers> chore) {
    ActorRef<EntityMessage> self = getContext().getSelf();
    BlockingLedgers.perform(
        getContext().getSystem(),
        hosting,
        job,
        chore,
        failure -> self.tell(new ChoreEnded(failure)));
  }

  @Override
  public void announce(Bulletin bulletin) {
    watchers.forEach(watcher -> watcher.tell(bulletin));
  }

  private Behavior<EntityMessage> guard(EntityMessage message) {
    try {
      handle(message);
      long now = hosting.clock.now();
      alarm.set(coordination.work(now), now);
    } catch (RuntimeException e) {
      coordination.fail(Failure.of("coordinator", e));
    }
    return this;
  }

  private void handle(EntityMessage message) {
    if (message instanceof Reported reported) {
      coordination.hear(reported.report);
    } else if (message instanceof Absent absent) {
      coordination.hear(absent.absence);
    } else if (message instanceof Ping ping) {
      watchers.add(ping.replyTo);
      coordination.wish(ping.wish);
      ping.replyTo.tell(coordination.bulletin());
    } else if (message instanceof FromLedger fromLedger) {
      hear(fromLedger.notice);
    } else if (message instanceof ChoreEnded ended) {
      ended.failure.ifPresentOrElse(coordination::fail, coordination::choreDone);
    } else if (message == Wake.INSTANCE) {
      alarm.rang();
    }
  }

  private void hear(Ledger.Notice notice) {
    if (notice instanceof Ledger.Appended) {
      coordination.saved();
    } else if (notice instanceof Ledger.Claimed claimed) {
      claim = claimed.sequence();
      lastSequence = claim;
      ledger.tell(new Ledger.ReadMore());
    } else if (notice instanceof Ledger.Page page) {
      page.records().forEach(record -> stored = Optional.of(Manifest.fromBytes(record.payload())));
      if (page.last()) {
        coordination.begin(
            claim,
            stored,
            Hosting.newJobId(),
            Runtime.getRuntime().availableProcessors(),
            hosting.clock.now());
      } else {
        ledger.tell(new Ledger.ReadMore());
      }
    } else if (notice instanceof Ledger.Failed failed) {
      throw failed.cause();
    }
  }

  private Behavior<EntityMessage> leave() {
    onStop.run();
    return this;
  }
}
