package dev.apus.internal.drivers.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.pekko.Done;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.typed.ActorSystem;

/** What a node does as its actor system shuts down. The tasks may block. */
public final class ShutdownTasks {
  private final CoordinatedShutdown shutdown;
  private final Executor executor;
  private final List<Cancellable> tasks = new ArrayList<>();

  public ShutdownTasks(ActorSystem<?> system, Executor executor) {
    shutdown = CoordinatedShutdown.get(system);
    this.executor = executor;
  }

  /** If the shutdown is because the cluster has gone on without this node. */
  public void whenDowned(Runnable task) {
    add(
        CoordinatedShutdown.PhaseBeforeServiceUnbind(),
        () -> {
          if (shutdown
              .getShutdownReason()
              .equals(Optional.of(CoordinatedShutdown.clusterDowningReason()))) {
            task.run();
          }
        });
  }

  public void beforeLeavingCluster(Runnable task) {
    add(CoordinatedShutdown.PhaseBeforeClusterShutdown(), task);
  }

  public void whenShardsStop(Runnable task) {
    add(CoordinatedShutdown.PhaseClusterShardingShutdownRegion(), task);
  }

  public void cancel() {
    tasks.forEach(Cancellable::cancel);
  }

  private void add(String phase, Runnable task) {
    tasks.add(
        shutdown.addCancellableTask(
            phase,
            "apus",
            () -> CompletableFuture.runAsync(task, executor).thenApply(ended -> Done.done())));
  }
}
