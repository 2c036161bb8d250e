package dev.apus;

import dev.apus.internal.contracts.util.Names;
import dev.apus.internal.drivers.cluster.Preloader;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.drivers.node.Node;
import dev.apus.pekko.ApusReadJournal;
import java.nio.file.Path;
import java.util.SortedSet;
import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.typed.ActorSystem;

/** Runs jobs inside this process, alone or as a node of a cluster. */
public final class Engine implements AutoCloseable {
  final Node node;

  private Engine(Node node) {
    this.node = node;
  }

  /**
   * Begins to load what any engine needs, on a thread of its own, and returns at once. A program
   * that has other things to do before it starts an engine gets that engine sooner.
   */
  public static void preload() {
    Preloader.start();
  }

  /**
   * Waits for a stage that has no blocking form of its own, such as that of {@link Job#rescale}.
   *
   * @throws ApusException if it fails, or the thread is interrupted
   */
  public static <T> T await(CompletionStage<T> stage) {
    return Futures.await(stage.toCompletableFuture());
  }

  /**
   * Starts an engine whose journal is in a folder, which is created if need be.
   *
   * @throws ApusException if the folder is in use or damaged
   */
  public static Engine embedded(Path folder) {
    return embedded(folder, Settings.defaults());
  }

  public static Engine embedded(Path folder, Settings settings) {
    preload();
    return new Engine(Node.embedded(Journals.in(folder), settings));
  }

  /**
   * Starts an engine in the application's own actor system, with its journal in the folder that the
   * setting {@code apus.folder} names.
   */
  public static Engine in(ActorSystem<?> system) {
    return in(
        system, Path.of(system.settings().config().getString("apus.folder")), Settings.defaults());
  }

  /**
   * Starts an engine in the application's own actor system, whose settings it leaves alone and
   * which it never stops. A coordinated shutdown of the system closes the engine.
   *
   * @throws ApusException if the system is not a cluster of one node, or has an engine already
   */
  public static Engine in(ActorSystem<?> system, Path folder, Settings settings) {
    return new Engine(Node.in(system, () -> Journals.in(folder), /* isShared= */ false, settings));
  }

  /** Starts an engine whose journal is in a database, and which no other node can join. */
  public static Engine embedded(Database journal, Settings settings) {
    return new Engine(Node.embedded(journal.open(), settings));
  }

  /**
   * Starts a node of a cluster, and waits until it has joined. Each job runs on the nodes that have
   * started it.
   *
   * @throws ApusException if it cannot join, or the others have another database or format
   */
  public static Engine clustered(Database journal, Network network, Settings settings) {
    return new Engine(Node.clustered(journal.open(), network.plan(), settings));
  }

  /**
   * As {@link #clustered}, in the application's own actor system and its cluster, however that is
   * formed.
   */
  public static Engine in(ActorSystem<?> system, Database journal, Settings settings) {
    return new Engine(Node.in(system, journal::open, /* isShared= */ true, settings));
  }

  /**
   * Completes when the engine has been closed. It fails, as its jobs do, if the cluster goes on
   * without this node; the application should then close the engine, and start a new one or exit.
   */
  public CompletionStage<Void> termination() {
    return node.termination();
  }

  /** The streams that this engine's jobs retain, for Pekko Persistence Query. */
  public ApusReadJournal readJournal() {
    return node.readJournal();
  }

  /**
   * Starts a job, or continues the one that the journal has under the pipeline's name. It returns
   * once the stored state has been read.
   *
   * @throws ApusException if the pipeline is illegal, or does not fit what is stored
   */
  public Job start(Pipeline pipeline) {
    return node.start(pipeline.build());
  }

  /** The names of the jobs that the journal holds. */
  public SortedSet<String> jobs() {
    return node.storedJobs();
  }

  /** Reads this engine's journal, while jobs run too. Closing the reader does nothing. */
  public JournalReader journal() {
    return new JournalReader(node.journal());
  }

  /**
   * Writes a job's state, timers, source positions and inboxes' producers to a new file, as a
   * backup or for another job to start from. The job must be drained or finished, and closed.
   */
  public void saveCopy(String job, Path file) {
    node.saveCopy(job, file);
  }

  /**
   * Adds a job, under a name that is free, from a file that {@link #saveCopy} wrote in any engine.
   * A pipeline of that name then continues it, and may differ from the old one as after any drain.
   */
  public void restoreCopy(Path file, String job) {
    node.restoreCopy(file, Names.checked("job", job));
  }

  /**
   * Lets a sink go on with its destination as that is now, after the job has stopped because the
   * two disagree. The sink takes a new {@linkplain dev.apus.connector.SinkContext#jobId identity},
   * so what the destination has lost stays lost, and what the journal has forgotten publishing is
   * published again. The job must be closed, but need not be drained. Call it once, and not at
   * every start: after a crash it can repeat an epoch.
   */
  public void resetSink(String job, String sink) {
    node.resetSink(job, sink);
  }

  /**
   * {@linkplain Job#leave Leaves} the running jobs and the cluster, and frees threads, ports and
   * files.
   */
  @Override
  public void close() {
    node.close();
  }
}
