package dev.apus.internal.actor;

import dev.apus.ApusException;
import dev.apus.Settings;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.log.Logs;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalException;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Roster;
import dev.apus.internal.subtask.Memory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityContext;

/** What the actors of one node share: its journal, its jobs' code, and the way to each subtask. */
public final class Hosting {
  public final Journal journal;
  public final Roster roster;
  final ActorSystem<?> system;
  final Post post;
  public final Settings settings;
  final Memory memory;
  final SteadyClock clock = new SteadyClock();
  final ScheduledExecutorService timer = Alarm.newTimer();
  final AtomicInteger liveKeys = new AtomicInteger();
  final Map<Address, Mailslot> mailslots = new ConcurrentHashMap<>();

  /** Which messages get through. Within one process none is lost, unless a test says so here. */
  volatile Predicate<LaneMessage> network = message -> true;

  private final Map<String, HostedJob> jobs = new ConcurrentHashMap<>();
  private final Tenancy tenancy;

  public Hosting(ActorSystem<?> system, Journal journal, Settings settings) {
    this.journal = journal;
    this.system = system;
    this.settings = settings;
    memory = Memory.of(settings.stateMemory(), Runtime.getRuntime().maxMemory(), isShared());
    tenancy = Tenancy.of(system);
    roster = tenancy.entities.roster();
    post = new Post(tenancy.entities, isShared() ? new WireFormat(system) : null);
    tenancy.enter(this);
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
    tenancy.leave(this);
    timer.shutdownNow();
  }

  /** Makes a job's code available to the actors of this node, until it is closed. */
  public HostedJob host(Graph graph, Logs logs) {
    HostedJob job = new HostedJob(graph, logs, () -> jobs.remove(graph.name()));
    if (jobs.putIfAbsent(graph.name(), job) != null) {
      throw new ApusException(
          "Job '"
              + graph.name()
              + "' is already open in this engine. Close it first, or give this one another name.");
    }
    return job;
  }

  public static String newJobId() {
    return HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
  }

  /** Does something now, and again after each interval. It must not block. */
  Cancellable repeat(Duration interval, Runnable task) {
    return system
        .scheduler()
        .scheduleWithFixedDelay(Duration.ZERO, interval, task, system.executionContext());
  }

  /** Has a source's subtasks on this node look for new records. */
  public void nudge(String job, String step) {
    mailslots.forEach(
        (address, mailslot) -> {
          if (address.computation().equals(step) && address.job().equals(job)) {
            mailslot.offer(SubtaskActor.Nudge.INSTANCE);
          }
        });
  }

  /** Has a job's subtasks on this node get ready to move, and stay so for a time. */
  public CompletableFuture<Void> packUp(String job, Duration time) {
    List<CompletableFuture<?>> packed = new ArrayList<>();
    forEachSubtaskOf(
        job,
        mailslot -> {
          CompletableFuture<Void> one = new CompletableFuture<>();
          packed.add(one);
          mailslot.offer(
              new SubtaskActor.PackUp(clock.now() + time.toMillis(), () -> one.complete(null)));
        });
    return CompletableFuture.allOf(packed.toArray(CompletableFuture<?>[]::new));
  }

  /** Interrupts the subtasks of a job that are still running. They commit nothing more. */
  public void interrupt(String job) {
    forEachSubtaskOf(job, Mailslot::interrupt);
  }

  private void forEachSubtaskOf(String job, Consumer<Mailslot> action) {
    mailslots.forEach(
        (address, mailslot) -> {
          if (address.job().equals(job)) {
            action.accept(mailslot);
          }
        });
  }

  /** What a ledger's owner makes of its stopping without a word. */
  static Ledger.Failed ledgerStopped(String id) {
    return new Ledger.Failed(
        new JournalException(
            JournalException.Kind.UNAVAILABLE, "Ledger " + id + " stopped. Start the job again."));
  }

  /** Passes a message by reference if its subtask is on this node, and otherwise as a letter. */
  void deliver(Address subtask, SubtaskActor.Repeatable message, Supplier<Letter> letter) {
    Mailslot local = mailslots.get(subtask);
    if (local != null) {
      local.offer(message);
    } else if (isShared()) {
      post.tell(EntityId.ofSubtask(subtask), letter.get());
    } else {
      tenancy.entities.tell(EntityId.ofSubtask(subtask), new SubtaskEntity.Forward(message));
    }
  }

  Behavior<EntityMessage> createEntity(EntityContext<EntityMessage> context) {
    EntityId id = EntityId.parse(context.getEntityId());
    if (id.role() == EntityId.Role.KEY) {
      return KeyEntity.create(context.getShard());
    }
    HostedJob job = jobs.get(id.job());
    // A coordinator claims the manifest unasked, which a node that may have been cut off must not.
    boolean mayStart = id.role() != EntityId.Role.COORDINATOR || !isShared() || roster.reachesAll();
    if (job == null || !roster.isHostOf(id.job()) || !mayStart) {
      return Behaviors.stopped();
    }
    return post.receiving(
        job.enrol(
            switch (id.role()) {
              case COORDINATOR -> CoordinatorEntity.create(this, job);
              case LOG -> LogEntity.create(this, job, id.name());
              default -> SubtaskEntity.create(this, job);
            }));
  }
}
