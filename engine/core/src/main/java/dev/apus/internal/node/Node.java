package dev.apus.internal.node;

import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Settings;
import dev.apus.internal.actor.BlockingLedgers;
import dev.apus.internal.actor.Hosting;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Step;
import dev.apus.internal.log.Log;
import dev.apus.internal.log.LogSpec;
import dev.apus.pekko.ApusReadJournal;
import dev.apus.persistence.EmbeddedJournal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.pekko.Done;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.typed.ActorSystem;
import org.jspecify.annotations.Nullable;

/** What is behind an {@link Engine}. One process is a cluster of one, on the same code path. */
public final class Node {
  private static final Duration TERMINATION_PATIENCE = Duration.ofSeconds(30);

  private final EmbeddedJournal journal;
  private final StoredJobs stored;
  private final ActorSystem<?> system;
  private final boolean ownsSystem;
  private final LogQueries logQueries;
  final Hosting hosting;
  private final Set<RunningJob> jobs = ConcurrentHashMap.newKeySet();

  /** Users' callbacks run here, where they cannot hold up an actor. */
  private final ExecutorService callbacks =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "apus-callbacks");
            thread.setDaemon(true);
            return thread;
          });

  private final List<Cancellable> shutdownTasks;
  private boolean closed;

  private Node(EmbeddedJournal journal, Settings settings, @Nullable ActorSystem<?> borrowed) {
    this.journal = journal;
    stored = StoredJobs.within(journal, settings);
    ownsSystem = borrowed == null;
    system = borrowed == null ? Systems.own(journal) : borrowed;
    hosting = new Hosting(system, journal, journal::newSpillStore, settings);
    logQueries = new LogQueries(journal, callbacks);
    Set<RunningJob> open = jobs;
    system.getWhenTerminated().thenRun(() -> open.forEach(RunningJob::abandon));
    shutdownTasks =
        ownsSystem
            ? List.of()
            : List.of(
                atShutdown(CoordinatedShutdown.PhaseBeforeClusterShutdown(), this::close),
                // A drain that is not over by now has no shards left to finish it.
                atShutdown(
                    CoordinatedShutdown.PhaseClusterShardingShutdownRegion(),
                    () -> open.forEach(RunningJob::abandon)));
  }

  public static Node embedded(Path folder, Settings settings) {
    return open(folder, settings, null);
  }

  /** A node in the application's system, which it never stops. */
  public static Node in(ActorSystem<?> system, Path folder, Settings settings) {
    Systems.checkBorrowed(system);
    return open(folder, settings, system);
  }

  private static Node open(Path folder, Settings settings, @Nullable ActorSystem<?> borrowed) {
    EmbeddedJournal journal = StoredJobs.explained(() -> EmbeddedJournal.open(folder));
    try {
      return new Node(journal, settings, borrowed);
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
  }

  public ApusReadJournal readJournal() {
    return logQueries;
  }

  public Job start(Graph graph) {
    if (!storedJobs().contains(graph.name())) {
      if (!Copies.ledgersOf(graph.name(), journal).isEmpty()) {
        throw new ApusException(
            "The journal holds only a part of job '"
                + graph.name()
                + "', so restoring it was broken off. Restore it again, or use another job name.");
      }
      graph.steps().forEach(Node::checkSource);
    }
    RunningJob job = open(graph);
    try {
      job.awaitAcceptance();
      logQueries.learn(graph);
      eraseRemovedLogs(graph);
      return job;
    } catch (ApusException e) {
      job.close();
      throw e;
    }
  }

  public synchronized void saveCopy(String job, Path file) {
    if (!storedJobs().contains(job)) {
      throw new ApusException(
          "There is no job '" + job + "' to copy. The journal holds " + storedJobs() + ".");
    }
    withCopies(
        job,
        copies -> {
          refuseUnconsumed(job);
          copies.save(job, file);
        });
  }

  public synchronized void restoreCopy(Path file, String job) {
    if (storedJobs().contains(job)) {
      throw new ApusException(
          "The journal holds a job '" + job + "' already. Restore the copy under another name.");
    }
    withCopies(job, copies -> copies.restore(file, job));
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
      jobs.forEach(RunningJob::drain);
      jobs.forEach(RunningJob::close);
      shutdownTasks.forEach(Cancellable::cancel);
      hosting.close();
      boolean interrupted = Thread.interrupted();
      if (ownsSystem) {
        system.terminate();
        Futures.endsWithin(system.getWhenTerminated().toCompletableFuture(), TERMINATION_PATIENCE);
      }

      callbacks.shutdown();
      journal.close();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized RunningJob open(Graph graph) {
    checkOpen();
    RunningJob job = new RunningJob(system, hosting, graph, callbacks, jobs::remove);
    jobs.add(job);
    return job;
  }

  private void withCopies(String job, Consumer<Copies> action) {
    if (jobs.stream().anyMatch(open -> open.name().equals(job))) {
      throw new ApusException("Job '" + job + "' is open. Close it first.");
    }
    try (BlockingLedgers ledgers = new BlockingLedgers(system, hosting)) {
      StoredJobs.explained(
          () -> {
            action.accept(new Copies(journal, ledgers));
            return job;
          });
    }
  }

  /** One in which records wait is kept, unless its step was dropped on purpose. */
  private void eraseRemovedLogs(Graph graph) {
    try (BlockingLedgers ledgers = new BlockingLedgers(system, hosting)) {
      for (String name : Log.namesIn(journal, graph.name())) {
        Log log = new Log(journal, graph.name(), name);
        if (!LogSpec.allOf(graph).containsKey(name)
            && (graph.dropped().contains(name) || log.unconsumed() == 0)) {
          StoredJobs.explained(
              () -> {
                ledgers.erase(log.ledgerId());
                return log;
              });
        }
      }
    }
  }

  /** A copy holds no logs, so what waits in one would be missing from it. */
  private void refuseUnconsumed(String job) {
    for (String name : Log.namesIn(journal, job)) {
      long waiting = new Log(journal, job, name).unconsumed();
      if (waiting > 0) {
        throw new ApusException(
            "Job '%s' has %d records waiting in '%s', which a copy would lack. Start it, and let it catch up and its subscribers acknowledge."
                .formatted(job, waiting, name));
      }
    }
  }

  private Cancellable atShutdown(String phase, Runnable task) {
    return CoordinatedShutdown.get(system)
        .addCancellableTask(
            phase,
            "apus",
            () -> CompletableFuture.runAsync(task, callbacks).thenApply(ended -> Done.done()));
  }

  private void checkOpen() {
    if (closed) {
      throw new ApusException("The engine is closed. Start a new one.");
    }
  }

  private static void checkSource(Step step) {
    try {
      if (step.reading() != null) {
        step.reading().source().check();
      }
    } catch (ApusException e) {
      throw e;
    } catch (Exception e) {
      throw new ApusException("Source '" + step.name() + "' cannot be read: " + e, e);
    }
  }
}
