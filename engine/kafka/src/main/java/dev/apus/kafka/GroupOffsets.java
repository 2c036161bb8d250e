package dev.apus.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a consumer group how far a subtask has come, for lag tools to see. Apus never reads that
 * back, so it is sent in the background, and a failure costs only a warning.
 */
final class GroupOffsets {
  private static final Logger LOG = LoggerFactory.getLogger(GroupOffsets.class);
  private static final Executor A_LITTLE_LATER =
      CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS);
  private static final long FLUSH_SECONDS = 2;

  private final Admin admin;
  private final String group;

  // Guarded by this.
  private final Map<TopicPartition, OffsetAndMetadata> latest = new HashMap<>();
  private CompletableFuture<?> underWay = CompletableFuture.completedFuture(null);
  private boolean isScheduled;
  private boolean hasWarned;

  GroupOffsets(Admin admin, String group) {
    this.admin = admin;
    this.group = group;
  }

  synchronized void note(TopicPartition partition, long next) {
    latest.put(partition, new OffsetAndMetadata(next));
    if (!isScheduled) {
      isScheduled = true;
      underWay = underWay.thenComposeAsync(previous -> send(), A_LITTLE_LATER);
    }
  }

  /** Waits a little for what has been noted to be sent. */
  void flush() {
    CompletableFuture<?> last;
    synchronized (this) {
      last = underWay;
    }
    last.copy().completeOnTimeout(null, FLUSH_SECONDS, TimeUnit.SECONDS).join();
  }

  private synchronized CompletionStage<Boolean> send() {
    isScheduled = false;
    return admin
        .alterConsumerGroupOffsets(group, Map.copyOf(latest))
        .all()
        .toCompletionStage()
        .handle((done, failure) -> failure == null || warn(failure));
  }

  private synchronized boolean warn(Throwable failure) {
    if (!hasWarned) {
      LOG.warn(
          "Group '{}' may show an old lag, since its offsets were not committed: {}",
          group,
          failure.toString());
    }
    hasWarned = true;
    return false;
  }
}
