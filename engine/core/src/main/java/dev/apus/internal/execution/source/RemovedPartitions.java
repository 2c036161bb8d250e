package dev.apus.internal.execution.source;

import dev.apus.internal.model.graph.PartitionState;
import dev.apus.state.MapState;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The partitions that are no longer listed, and whose positions are kept in case they come back.
 * One is forgotten only to make room for a new one. So input of any size may be away for a start,
 * and yet no more is stored than was ever listed at once, plus {@link #KEPT}.
 */
final class RemovedPartitions {
  static final int KEPT = 10_000;

  private final MapState<String, PartitionState> stored;
  private final MapState<String, Long> goneSince;
  private @Nullable Set<String> oldestFirst;

  RemovedPartitions(ReaderContext context) {
    stored = context.stored();
    goneSince = context.goneSince();
  }

  boolean contains(String name) {
    return goneSince.contains(name);
  }

  void add(String name, long now) {
    oldestFirst().add(name);
    goneSince.put(name, now);
  }

  /** Returns whether it had gone. */
  boolean remove(String name) {
    goneSince.remove(name);
    return oldestFirst().remove(name);
  }

  void makeRoomFor(int newPartitions) {
    for (int i = 0; i < newPartitions && oldestFirst().size() > KEPT; i++) {
      String oldest = oldestFirst().iterator().next();
      remove(oldest);
      stored.remove(oldest);
    }
  }

  /** Is made at its first use, since the state is recovered after this object is made. */
  private Set<String> oldestFirst() {
    if (oldestFirst == null) {
      oldestFirst =
          new LinkedHashSet<>(
              goneSince.entries().stream()
                  .sorted(Map.Entry.comparingByValue())
                  .map(Map.Entry::getKey)
                  .toList());
    }
    return oldestFirst;
  }
}
