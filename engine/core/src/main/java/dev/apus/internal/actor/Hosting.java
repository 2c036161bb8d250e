package dev.apus.internal.actor;

import dev.apus.ApusException;
import dev.apus.Settings;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.subtask.Query;
import dev.apus.persistence.Journal;
import dev.apus.persistence.JournalException;
import dev.apus.persistence.Ledger;
import dev.apus.persistence.SpillStore;
import dev.apus.sharding.Address;
import dev.apus.sharding.EntityId;
import dev.apus.sharding.LaneMessage;
import java.util.HexFormat;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityContext;

/** What the actors of one node share: its journal, its jobs' code, and the way to each subtask. */
public final class Hosting {
  public final Journal journal;
  final Supplier<SpillStore> spillStores;
  final Settings settings;
  final SteadyClock clock = new SteadyClock();
  final AtomicInteger liveKeys = new AtomicInteger();
  final Map<Address, Mailslot> mailslots = new ConcurrentHashMap<>();

  /** Which messages get through. Within one process none is lost, unless a test says so here. */
  volatile Predicate<LaneMessage> network = message -> true;

  private final Map<String, HostedJob> jobs = new ConcurrentHashMap<>();
  private final Tenancy tenancy;

  public Hosting(
      ActorSystem<?> system, Journal journal, Supplier<SpillStore> spillStores, Settings settings) {
    this.journal = journal;
    this.spillStores = spillStores;
    this.settings = settings;
    tenancy = Tenancy.of(system);
    tenancy.enter(this);
  }

  /** Makes room in the actor system for another engine. */
  public void close() {
    tenancy.leave(this);
  }

  /** Makes a job's code available to the actors of this node, until it is closed. */
  public HostedJob host(Graph graph) {
    HostedJob job = new HostedJob(graph, () -> jobs.remove(graph.name()));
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

  /** The query may be lost. */
  public void ask(Address subtask, Query query) {
    deliver(subtask, new SubtaskActor.Ask(query));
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

  /** Interrupts the subtasks of a job that are still running. They commit nothing more. */
  public void interrupt(String job) {
    mailslots.forEach(
        (address, mailslot) -> {
          if (address.job().equals(job)) {
            mailslot.interrupt();
          }
        });
  }

  /** What a ledger's owner makes of its stopping without a word. */
  static Ledger.Failed ledgerStopped(String id) {
    return new Ledger.Failed(
        new JournalException(
            JournalException.Kind.UNAVAILABLE, "Ledger " + id + " stopped. Start the job again."));
  }

  void deliver(Address subtask, SubtaskActor.Repeatable message) {
    Mailslot local = mailslots.get(subtask);
    if (local != null) {
      local.offer(message);
    } else {
      tell(EntityId.ofSubtask(subtask), new SubtaskEntity.Forward(message));
    }
  }

  void tell(EntityId entity, EntityMessage message) {
    tenancy.entities.tell(entity, message);
  }

  Behavior<EntityMessage> createEntity(EntityContext<EntityMessage> context) {
    EntityId id = EntityId.parse(context.getEntityId());
    if (id.role() == EntityId.Role.KEY) {
      return KeyEntity.create(context.getShard());
    }
    HostedJob job = jobs.get(id.job());
    if (job == null) {
      return Behaviors.stopped();
    }
    return job.enrol(
        id.role() == EntityId.Role.SUBTASK
            ? SubtaskEntity.create(this, job)
            : CoordinatorEntity.create(this, job));
  }
}
