package dev.apus.cluster;

import static dev.apus.cluster.Nodes.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.MemberStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A busy node still answers, or the others would take it for dead. */
class HeartbeatsTest {
  private static final int SHARDING_THREADS = 2;

  /** The lanes that decode messages, and the one that decodes batches. */
  private static final int DECODING_STREAMS = 5;

  private static final String SMALL_MACHINE =
      """
      pekko.actor.internal-dispatcher.fork-join-executor { parallelism-min = %1$d, parallelism-max = %1$d }
      pekko.remote.default-remote-dispatcher.fork-join-executor.parallelism-factor = 0
      """
          .formatted(SHARDING_THREADS);

  private final ActorSystem<Void> watcher = ApplicationSystems.start("application", "");
  private final ActorSystem<Void> busy = ApplicationSystems.start("application", SMALL_MACHINE);
  private final Semaphore release = new Semaphore(0);

  @BeforeEach
  void join() {
    Address seed = Cluster.get(watcher).selfAddress();
    Cluster.get(watcher).join(seed);
    Cluster.get(busy).joinSeedNodes(List.of(seed));
    await()
        .atMost(PATIENCE)
        .until(() -> Cluster.get(busy).selfMember().status().equals(MemberStatus.up()));
  }

  @AfterEach
  void stop() {
    release.release(SHARDING_THREADS + DECODING_STREAMS);
    List.of(watcher, busy).forEach(ActorSystem::terminate);
  }

  @Test
  void whileShardingHasAllItsThreadsInUse() {
    occupy("pekko.actor.internal-dispatcher", SHARDING_THREADS);

    assertThat(callOnHeartbeatReceiver()).succeedsWithin(PATIENCE);
  }

  @Test
  void whileEveryStreamThatDecodesHoldsAThread() {
    occupy("pekko.remote.default-remote-dispatcher", DECODING_STREAMS);

    assertThat(callOnHeartbeatReceiver()).succeedsWithin(PATIENCE);
  }

  private void occupy(String dispatcher, int threads) {
    Executor executor = busy.dispatchers().lookup(DispatcherSelector.fromConfig(dispatcher));
    AtomicInteger held = new AtomicInteger();
    for (int i = 0; i < threads; i++) {
      executor.execute(
          () -> {
            held.incrementAndGet();
            release.acquireUninterruptibly();
          });
    }
    await("threads to spare").atMost(PATIENCE).until(() -> held.get() == threads);
  }

  private CompletableFuture<?> callOnHeartbeatReceiver() {
    return Adapter.toClassic(watcher)
        .actorSelection(Cluster.get(busy).selfAddress() + "/system/cluster/heartbeatReceiver")
        .resolveOne(PATIENCE)
        .toCompletableFuture();
  }
}
