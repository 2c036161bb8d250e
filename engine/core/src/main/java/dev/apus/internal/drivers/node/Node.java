package dev.apus.internal.drivers.node;

import dev.apus.ApusException;
import dev.apus.Job;
import dev.apus.Settings;
import dev.apus.internal.contracts.util.JobIds;
import dev.apus.internal.drivers.actor.BlockingLedgers;
import dev.apus.internal.drivers.actor.NodeContext;
import dev.apus.internal.drivers.archive.JobCopies;
import dev.apus.internal.drivers.cluster.ActorSystems;
import dev.apus.internal.drivers.cluster.Admission;
import dev.apus.internal.drivers.cluster.Heartbeat;
import dev.apus.internal.drivers.cluster.NetworkConfig;
import dev.apus.internal.drivers.cluster.ShutdownTasks;
import dev.apus.internal.drivers.concurrent.Daemons;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.drivers.lock.JobLocks;
import dev.apus.internal.drivers.log.StoredLogs;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.sharding.Membership;
import dev.apus.pekko.ApusReadJournal;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** What is behind an {@code Engine}. One process is a cluster of one, on the same code path. */
public final class Node {

  private final Journal journal;
  private final JobLocks locks;
  private final StoredJobs stored;
  private final ActorSystem<?> system;
  private final boolean ownsSystem;
  private final LogQueries logQueries;
  final NodeContext nodeContext;
  private final Set<RunningJob> jobs = ConcurrentHashMap.newKeySet();

  /** Users' callbacks run here, where they cannot hold up an actor. */
  private final ExecutorService callbacks =
      Executors.newCachedThreadPool(Daemons.named("apus-callbacks"));

  private final ShutdownTasks shutdownTasks;
  private final HeapGuard heapGuard;
  private final CompletableFuture<Void> termination = new CompletableFuture<>();
  private @Nullable Heartbeat heartbeat;
  private boolean closed;

  private Node(Journal journal, Settings settings, ActorSystem<?> system, boolean ownsSystem) {
    this.journal = journal;
    this.system = system;
    this.ownsSystem = ownsSystem;
    stored = StoredJobs.within(journal, settings);
    nodeContext = new NodeContext(system, journal, settings);
    locks = JobLocks.of(journal, nodeContext.membership);
    logQueries = new LogQueries(journal, callbacks);
    Set<RunningJob> open = jobs;
    system.getWhenTerminated().thenRun(() -> open.forEach(RunningJob::abandon));
    heapGuard = new HeapGuard(full -> open.forEach(job -> job.runOutOfHeap(full)));
    shutdownTasks = new ShutdownTasks(system, callbacks);
    shutdownTasks.whenDowned(this::giveUp);
    if (!ownsSystem) {
      shutdownTasks.beforeLeavingCluster(this::close);
    }
    // A drain that is not over by then has no shards left to finish it.
    shutdownTasks.whenShardsStop(() -> open.forEach(RunningJob::abandon));
  }

  /** Like the other ways to a node, it closes the journal if it fails. */
  public static Node embedded(Journal journal, Settings settings) {
    return orClose(
        journal::close, () -> new Node(journal, settings, ActorSystems.own(journal), true));
  }

  public static Node clustered(SharedJournal journal, NetworkConfig network, Settings settings) {
    Node node =
        orClose(
            journal::close,
            () -> new Node(journal, settings, ActorSystems.own(journal, network), true));
    return orClose(
        node::close,
        () -> {
          ActorSystems.join(node.system, network, () -> Heartbeat.isRecentOf(journal, network));
          return node.admitted(network.founder());
        });
  }

  /** A node in the application's system, which it never stops. */
  public static Node in(
      ActorSystem<?> system, Supplier<Journal> journals, boolean isShared, Settings settings) {
    ActorSystems.checkBorrowed(system, isShared);
    Journal journal = journals.get();
    Node node = orClose(journal::close, () -> new Node(journal, settings, system, false));
    return orClose(node::close, () -> node.admitted(system.name()));
  }

  public CompletionStage<Void> termination() {
    return Futures.handOver(termination, ForkJoinPool.commonPool());
  }

  public ApusReadJournal readJournal() {
    return logQueries;
  }

  public Job start(Graph graph) {
    JobLocks.Lock lock = lockOf(graph.name());
    return orClose(lock::close, () -> start(graph, lock));
  }

  private Job start(Graph graph, JobLocks.Lock lock) {
    JobStart start = Journals.explained(() -> JobStart.of(graph, nodeContext, journal(), locks));
    RunningJob job = open(start, lock);
    try {
      job.awaitAcceptance();
      if (!job.isInCharge()) {
        start.checkAgainIfOvertaken(stored.manifestOf(graph.name()), journal);
      }
      job.onceInCharge(
          () -> {
            logQueries.learn(start.graph());
            StoredLogs.eraseDropped(nodeContext, start.graph());
          });
      if (start.stored().isPresent()) {
        job.awaitRecovery();
      }
      return job;
    } catch (RuntimeException e) {
      job.close();
      throw e;
    }
  }

  public synchronized void saveCopy(String job, Path file) {
    if (!storedJobs().contains(job)) {
      throw new ApusException(
          "There is no job '" + job + "' to copy. The journal holds " + storedJobs() + ".");
    }
    withLedgers(job, ledgers -> new JobCopies(journal, ledgers).save(job, file));
  }

  public synchronized void restoreCopy(Path file, String job) {
    if (storedJobs().contains(job)) {
      throw new ApusException(
          "The journal holds a job '" + job + "' already. Restore the copy under another name.");
    }
    withLedgers(job, ledgers -> new JobCopies(journal, ledgers).restore(file, job));
  }

  public synchronized void resetSink(String job, String sink) {
    checkOpen();
    stored.checkHasSink(job, sink);
    withLedgers(
        job,
        ledgers ->
            ledgers.amend(
                Manifest.ledgerIdOf(job),
                last ->
                    Manifest.fromBytes(last)
                        .withSinkId(sink, JobIds.of(new SecureRandom().nextLong()))
                        .toBytes()));
  }

  /** For tests that disturb the actors. */
  ActorSystem<?> system() {
    return system;
  }

  public synchronized SortedSet<String> storedJobs() {
    checkOpen();
    return StoredJobs.namesIn(journal);
  }

  public synchronized StoredJobs journal() {
    checkOpen();
    return stored;
  }

  public synchronized void close() {
    if (!closed) {
      closed = true;
      jobs.forEach(RunningJob::leave);
      jobs.forEach(RunningJob::close);
      shutdownTasks.cancel();
      nodeContext.membership.deregister(Membership.ENGINE);
      nodeContext.close();
      if (ownsSystem) {
        ActorSystems.stop(system);
      }

      if (heartbeat != null) {
        Futures.despiteInterrupt(heartbeat::stop);
      }
      Futures.despiteInterrupt(locks::close);
      callbacks.shutdown();
      Futures.despiteInterrupt(journal::close);
      heapGuard.stop();
      termination.complete(null);
    }
  }

  private JobLocks.Lock lockOf(String job) {
    synchronized (this) {
      checkOpen();
    }
    return locks.lock(job);
  }

  private synchronized RunningJob open(JobStart start, JobLocks.Lock lock) {
    checkOpen();
    RunningJob job = new RunningJob(system, nodeContext, start, lock, callbacks, jobs::remove);
    jobs.add(job);
    return job;
  }

  private synchronized Node admitted(String cluster) {
    Admission.toEngine(nodeContext.membership, journal);
    if (journal instanceof SharedJournal shared) {
      heartbeat = new Heartbeat(shared, cluster, nodeContext.membership);
    }
    return this;
  }

  private static <T> T orClose(Runnable close, Supplier<T> start) {
    try {
      return Journals.explained(start);
    } catch (RuntimeException e) {
      close.run();
      throw e;
    }
  }

  private void giveUp() {
    ApusException reason =
        new ApusException(
            "Node %s was downed: it was frozen or cut off, or was not among the majority of its cluster. Nothing is lost. Start it again."
                .formatted(nodeContext.membership.self().address()));
    termination.completeExceptionally(reason);
    jobs.forEach(job -> job.end(reason));
  }

  private void withLedgers(String job, Consumer<BlockingLedgers> action) {
    if (jobs.stream().anyMatch(open -> open.name().equals(job))
        || nodeContext.membership.nodesOf(job).isUnderWay()) {
      throw new ApusException("Job '" + job + "' is open. Close it first.");
    }
    try (JobLocks.Lock unused = locks.lock(job);
        BlockingLedgers ledgers = new BlockingLedgers(nodeContext)) {
      action.accept(ledgers);
    } catch (JournalException e) {
      throw Journals.explain(e);
    }
  }

  private void checkOpen() {
    if (termination.isCompletedExceptionally()) {
      Futures.await(termination);
    }
    if (closed) {
      throw new ApusException("The engine is closed. Start a new one.");
    }
  }
}
