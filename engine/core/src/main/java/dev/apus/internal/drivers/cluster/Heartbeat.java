package dev.apus.internal.drivers.cluster;

import dev.apus.internal.drivers.concurrent.Daemons;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.sharding.Membership;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A node's sign of life in the database. It keeps a first seed that cannot reach its cluster from
 * founding a rival, and it tells the node when its subtasks had better run elsewhere.
 */
public final class Heartbeat {
  private static final long INTERVAL_MILLIS = 1000;
  private static final Duration RECENT = Duration.ofSeconds(5);

  /** So many intervals that a restart of the database moves nothing. */
  private static final int MISSES_UNTIL_UNFIT = 8;

  private final SharedJournal journal;
  private final String cluster;
  private final Membership membership;
  private final ScheduledExecutorService timer =
      Executors.newScheduledThreadPool(2, Daemons.named("apus-pulse"));
  private final AtomicInteger misses = new AtomicInteger();

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with its timer.
  public Heartbeat(SharedJournal journal, String cluster, Membership membership) {
    this.journal = journal;
    this.cluster = cluster;
    this.membership = membership;
    timer.scheduleWithFixedDelay(this::beat, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    // Where packets are dropped a beat hangs for a minute, so another thread counts the misses.
    timer.scheduleWithFixedDelay(this::miss, 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Whether another node with the same first seed is alive. */
  public static boolean isRecentOf(SharedJournal journal, NetworkConfig network) {
    return Journals.explained(() -> journal.nodesAlive(network.founder(), RECENT)).stream()
        .anyMatch(node -> !node.equals(network.address().toString()));
  }

  public void stop() {
    timer.shutdownNow();
  }

  private void beat() {
    try {
      journal.noteAlive(cluster, membership.self().address());
      misses.set(0);
    } catch (JournalException unreachable) {
      // The misses add up.
    }
  }

  private void miss() {
    membership.setFit(misses.getAndIncrement() < MISSES_UNTIL_UNFIT);
  }
}
