package dev.apus.internal.drivers.actor;

import dev.apus.ApusException;
import dev.apus.Settings;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.drivers.journal.LogTails;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.PluginStarter;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.ownership.LocalJob;
import dev.apus.internal.protocol.subtask.EngineMemory;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.Membership;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityContext;

/** What the actors of one node share: its journal, its jobs' code, and the way to each subtask. */
public final class NodeContext {
  public final Journal journal;
  public final Membership membership;
  final ActorSystem<?> system;
  final Transport transport;
  public final Settings settings;

  /** Backups go one at a time, since each holds a connection and takes a share of the disk. */
  public final Lock backupTurns = new ReentrantLock(/* fair= */ true);

  final EngineMemory memory;
  final SteadyClock clock = new SteadyClock();
  final ScheduledExecutorService timer = Alarm.newTimer();
  final AtomicInteger liveKeys = new AtomicInteger();
  final Map<Address, BoundedMailbox> mailboxes = new ConcurrentHashMap<>();

  private final Map<String, HostedJob> jobs = new ConcurrentHashMap<>();
  private final ApusExtension extension;
  private final LocalJob.Environment environment;

  public NodeContext(ActorSystem<?> system, Journal journal, Settings settings) {
    this.journal = journal;
    this.system = system;
    this.settings = settings;
    memory = EngineMemory.of(settings.stateMemory(), Runtime.getRuntime().maxMemory(), isShared());
    extension = ApusExtension.of(system);
    membership = extension.entities.membership();
    transport = new Transport(extension.entities, isShared() ? new WireFormat(system) : null);
    environment =
        new LocalJob.Environment(
            membership,
            Journals.readerOf(journal),
            isShared(),
            settings.stateMemory(),
            Runtime.getRuntime().availableProcessors(),
            new SecureRandom()::nextLong);
    extension.enter(this);
    if (isShared()) {
      system.systemActorOf(
          PluginStarter.create(journal), "apus-plugin-" + UUID.randomUUID(), Props.empty());
    }
  }

  /** Whether other nodes may use the journal too, and so take part in this one's jobs. */
  public boolean isShared() {
    return journal instanceof SharedJournal;
  }

  /** The processing time. */
  public long now() {
    return clock.now();
  }

  /** Makes room in the actor system for another engine. */
  public void close() {
    extension.leave(this);
    timer.shutdownNow();
  }

  /** Makes a job's code available to the actors of this node, until it is closed. */
  public HostedJob host(
      Graph graph, Build build, Collection<LogSpec> specs, boolean isNew, LogTails tails) {
    HostedJob job =
        new HostedJob(
            new LocalJob(graph, build, specs, isNew, environment),
            tails,
            () -> jobs.remove(graph.name()));
    if (jobs.putIfAbsent(graph.name(), job) != null) {
      throw new ApusException(
          "Job '"
              + graph.name()
              + "' is already open in this engine. Close it first, or give this one another name.");
    }
    return job;
  }

  /** Has a source's subtasks on this node look for new records. */
  public void wakeSource(String job, String step) {
    mailboxes.forEach(
        (address, mailbox) -> {
          if (address.computation().equals(step) && address.job().equals(job)) {
            mailbox.offer(SubtaskActor.WakeSource.INSTANCE);
          }
        });
  }

  /** Has a job's subtasks on this node get ready to be handed over, and stay so for a time. */
  public CompletableFuture<Void> prepareHandOver(String job, Duration time) {
    List<CompletableFuture<?>> packed = new ArrayList<>();
    forEachSubtaskOf(
        job,
        mailbox -> {
          CompletableFuture<Void> one = new CompletableFuture<>();
          packed.add(one);
          mailbox.offer(
              new SubtaskActor.PrepareHandOver(
                  clock.now() + time.toMillis(), () -> one.complete(null)));
        });
    return CompletableFuture.allOf(packed.toArray(CompletableFuture<?>[]::new));
  }

  /** Interrupts the subtasks of a job that are still running. They commit nothing more. */
  public void interrupt(String job) {
    forEachSubtaskOf(job, BoundedMailbox::interrupt);
  }

  private void forEachSubtaskOf(String job, Consumer<BoundedMailbox> action) {
    mailboxes.forEach(
        (address, mailbox) -> {
          if (address.job().equals(job)) {
            action.accept(mailbox);
          }
        });
  }

  /** What a ledger's owner makes of its stopping without a word. */
  static Ledger.Failed ledgerStopped(String id) {
    return new Ledger.Failed(
        new JournalException(
            JournalException.Kind.UNAVAILABLE, "Ledger " + id + " stopped. Start the job again."));
  }

  /** Passes a message by reference if it can. It is lost if its subtask is not running. */
  void deliver(Address subtask, SubtaskActor.Repeatable message, Supplier<RemoteMessage> remote) {
    BoundedMailbox local = mailboxes.get(subtask);
    if (local != null) {
      local.offer(message);
    } else if (isShared()) {
      transport.tell(EntityId.ofSubtask(subtask), remote.get());
    }
  }

  Behavior<EntityMessage> createEntity(EntityContext<EntityMessage> context) {
    EntityId id = EntityId.parse(context.getEntityId());
    if (id.role() == EntityId.Role.KEY) {
      return KeyEntity.create(context.getShard());
    }
    HostedJob job = jobs.get(id.job());
    if (job == null || !job.local.mayStart(id)) {
      return Behaviors.stopped();
    }
    return transport.receiving(
        job.track(
            id.role() == EntityId.Role.SUBTASK
                ? SubtaskEntity.create(this, job)
                : LedgerOwnerActor.entity(this, job, id)));
  }
}
