package dev.apus.internal.node;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.ApusException;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Settings;
import dev.apus.internal.actor.BlockingLedgers;
import dev.apus.internal.actor.Hosting;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Step;
import dev.apus.persistence.EmbeddedJournal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.typed.Cluster;
import org.apache.pekko.cluster.typed.Join;
import org.slf4j.LoggerFactory;

/** What is behind an {@link Engine}. One process is a cluster of one, on the same code path. */
public final class Node {
  private static final Duration TERMINATION_PATIENCE = Duration.ofSeconds(30);

  private final EmbeddedJournal journal;
  private final ActorSystem<Void> system;
  private final StoredJobs stored;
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

  private boolean closed;

  private Node(EmbeddedJournal journal, Settings settings) {
    this.journal = journal;
    stored = StoredJobs.within(journal, settings);
    // Pekko's threads would race to set logging up, and SLF4J would then complain.
    LoggerFactory.getILoggerFactory();
    ClassLoader loader = Node.class.getClassLoader();
    Config config =
        ConfigFactory.parseResources(loader, "dev/apus/embedded.conf")
            .withFallback(journal.config())
            .withFallback(ConfigFactory.defaultReference(loader))
            .resolve();
    // Joining a cluster takes its name, so this one's is a secret.
    system = ActorSystem.create(Behaviors.empty(), "apus-" + UUID.randomUUID(), config);
    Cluster cluster = Cluster.get(system);
    cluster.manager().tell(Join.create(cluster.selfMember().address()));
    hosting = new Hosting(system, journal, journal::newSpillStore, settings);
    system.getWhenTerminated().thenRun(() -> jobs.forEach(RunningJob::abandon));
  }

  public static Node embedded(Path folder, Settings settings) {
    EmbeddedJournal journal = StoredJobs.explained(() -> EmbeddedJournal.open(folder));
    try {
      return new Node(journal, settings);
    } catch (RuntimeException e) {
      journal.close();
      throw e;
    }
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
    withCopies(job, copies -> copies.save(job, file));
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
      system.terminate();
      boolean interrupted = Thread.interrupted();
      Futures.endsWithin(system.getWhenTerminated().toCompletableFuture(), TERMINATION_PATIENCE);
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
