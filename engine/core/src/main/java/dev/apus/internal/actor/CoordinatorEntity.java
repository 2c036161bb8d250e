package dev.apus.internal.actor;

import dev.apus.internal.job.Abdication;
import dev.apus.internal.job.Bulletin;
import dev.apus.internal.job.Coordination;
import dev.apus.internal.job.Failure;
import dev.apus.internal.job.Ledgers;
import dev.apus.internal.job.Manifest;
import dev.apus.internal.job.Order;
import dev.apus.internal.persistence.JournalException;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.Roster;
import java.util.HashMap;
import java.util.Map;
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

/** The actor of a job's {@link Coordination}, with the manifest's ledger as its child. */
final class CoordinatorEntity extends AbstractBehavior<EntityMessage>
    implements Coordination.Effects {
  private static final Logger LOG = LoggerFactory.getLogger(CoordinatorEntity.class);
  private static final long WATCHER_PATIENCE_MILLIS = 60_000;

  private record FromLedger(Ledger.Notice notice) implements EntityMessage {}

  private record ChoreEnded(Optional<Failure> failure) implements EntityMessage {}

  private enum Wake implements EntityMessage {
    INSTANCE
  }

  private final Hosting hosting;
  private final HostedJob job;
  private final Runnable onStop;
  private final Alarm alarm;
  private final Coordination coordination;
  private final ActorRef<Ledger.Command> ledger;

  /** With when each was last heard. */
  private final Map<ActorRef<EntityMessage>, Long> watchers = new HashMap<>();

  private @Nullable Thread chore;
  private @Nullable Abdication abdication;
  private Optional<Manifest> stored = Optional.empty();
  private long claim;
  private long lastSequence;

  private CoordinatorEntity(
      ActorContext<EntityMessage> context, Hosting hosting, HostedJob job, Runnable onStop) {
    super(context);
    this.hosting = hosting;
    this.job = job;
    this.onStop = onStop;
    ActorRef<EntityMessage> self = context.getSelf();
    alarm = new Alarm(hosting.timer, () -> self.tell(Wake.INSTANCE));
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
        Behaviors.setup(context -> new CoordinatorEntity(context, hosting, job, onStop));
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
    hosting.post.tell(
        EntityId.ofSubtask(order.to()), new Letter.Ordered(order, getContext().getSelf()));
  }

  @Override
  public void perform(Consumer<Ledgers> work) {
    ActorRef<EntityMessage> self = getContext().getSelf();
    chore =
        BlockingLedgers.perform(hosting, job, work, failure -> self.tell(new ChoreEnded(failure)));
  }

  @Override
  public void announce(Bulletin bulletin) {
    long now = hosting.clock.now();
    watchers.values().removeIf(heardAt -> now - heardAt > WATCHER_PATIENCE_MILLIS);
    watchers
        .keySet()
        .forEach(watcher -> hosting.post.tell(watcher, new Letter.Announced(claim, bulletin)));
  }

  private Behavior<EntityMessage> guard(EntityMessage message) {
    if (message == Wake.INSTANCE) {
      alarm.rang();
    }
    if (abdication != null) {
      return abdicate(abdication);
    }
    try {
      handle(message);
      long now = hosting.clock.now();
      alarm.set(abdication == null ? coordination.work(now) : now, now);
    } catch (RuntimeException e) {
      boolean isOusted =
          claim > 0
              && e instanceof JournalException refusal
              && refusal.kind() == JournalException.Kind.FENCED;
      fail(Failure.of("coordinator", e), isOusted);
    }
    return this;
  }

  /** A database comes back, and another coordinator then finds out what was written. */
  private void fail(Failure failure, boolean isOusted) {
    if (failure.fatal() || !hosting.isShared() || coordination.bulletin().failure().isPresent()) {
      coordination.fail(failure);
      return;
    }
    if (!isOusted && !job.awaitsJournal) {
      job.awaitsJournal = true;
      LOG.warn("Job '{}' waits for its journal. {}", job.graph.name(), failure.message());
    }
    long now = hosting.clock.now();
    abdication = new Abdication(isOusted, now);
    alarm.set(now, now);
  }

  private Behavior<EntityMessage> abdicate(Abdication pending) {
    long now = hosting.clock.now();
    Roster roster = hosting.roster;
    Abdication.Course course =
        pending.course(now, roster.reachesAll(), () -> job.pardonsTakeover(roster.losses()));
    if (course == Abdication.Course.GIVE_UP) {
      abdication = null;
      coordination.fail(Abdication.lossOf(job.graph.name()));
    }
    alarm.set(now + Abdication.PAUSE_MILLIS, now);
    return course == Abdication.Course.MAKE_WAY ? Behaviors.stopped() : this;
  }

  private void handle(EntityMessage message) {
    if (message instanceof Letter.Reported reported) {
      coordination.hear(reported.report());
    } else if (message instanceof Letter.Stalled stalled) {
      coordination.hearStall(stalled.subtask(), stalled.message());
    } else if (message instanceof Letter.Waiting waiting) {
      coordination.hearOfOutage(waiting.subtask(), waiting.reason());
    } else if (message instanceof Letter.Recovered recovered) {
      coordination.hearOfRecovery(recovered.subtask(), recovered.reason());
    } else if (message instanceof Letter.Absent absent) {
      coordination.hear(absent.absence());
    } else if (message instanceof Letter.Vouch vouch) {
      coordination.vouch(
          () -> hosting.post.tell(vouch.replyTo(), new Letter.Vouched(vouch.token())));
    } else if (message instanceof Letter.Moved moved) {
      coordination.recall(moved.subtask());
    } else if (message instanceof Letter.Ping ping) {
      watchers.put(ping.replyTo(), hosting.clock.now());
      coordination.wish(ping.wish());
      hosting.post.tell(ping.replyTo(), new Letter.Announced(claim, coordination.bulletin()));
    } else if (message instanceof FromLedger fromLedger) {
      hear(fromLedger.notice);
    } else if (message instanceof ChoreEnded ended) {
      ended.failure.ifPresentOrElse(
          failure -> fail(failure, /* isOusted= */ false), coordination::choreDone);
    }
  }

  private void hear(Ledger.Notice notice) {
    if (notice instanceof Ledger.Appended) {
      coordination.saved();
    } else if (notice instanceof Ledger.Claimed claimed) {
      claim = claimed.sequence();
      lastSequence = claim;
      job.awaitsJournal = false;
      ledger.tell(new Ledger.ReadMore());
    } else if (notice instanceof Ledger.Page page) {
      page.records().forEach(record -> stored = Optional.of(Manifest.fromBytes(record.payload())));
      if (page.last()) {
        begin();
      } else {
        ledger.tell(new Ledger.ReadMore());
      }
    } else if (notice instanceof Ledger.Failed failed) {
      throw failed.cause();
    }
  }

  private void begin() {
    boolean isUnderWay = hosting.roster.isUnderWay(job.graph.name());
    coordination.begin(
        claim,
        stored,
        Hosting.newJobId(),
        Runtime.getRuntime().availableProcessors(),
        isUnderWay,
        hosting.clock.now());
    boolean wasRunning = stored.filter(old -> old.status() == Manifest.Status.RUNNING).isPresent();
    if (wasRunning && !isUnderWay && coordination.bulletin().failure().isEmpty()) {
      LOG.warn(
          "Job '{}' was not drained when it stopped, and continues from its last commits.",
          job.graph.name());
    }
  }

  private Behavior<EntityMessage> leave() {
    alarm.cancel();
    if (chore != null) {
      chore.interrupt();
    }
    onStop.run();
    return this;
  }
}
