package dev.apus.internal.execution.source;

import static dev.apus.connector.SourceContext.labelOf;

import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What keeps a subtask's partitions from being read, and since when. */
final class Obstacles {
  private static final Logger LOG = LoggerFactory.getLogger(Obstacles.class);

  /** They go into every report, which a folder of damaged files must not swell. */
  private static final int MAX = 20;

  private final String step;
  private final Map<String, PartitionTime> blocked = new TreeMap<>();
  private final Set<PartitionTime> logged = new HashSet<>();

  Obstacles(String step) {
    this.step = step;
  }

  /** Takes in the reason for each partition that is blocked now. */
  void update(Map<String, String> reasons, long now) {
    blocked
        .entrySet()
        .removeIf(
            old -> !old.getValue().obstacle().orElseThrow().equals(reasons.get(old.getKey())));
    reasons.forEach(
        (partition, reason) -> {
          if (blocked.size() < MAX) {
            blocked.putIfAbsent(
                partition, PartitionTime.atObstacle(labelOf(partition), now, reason));
          }
        });
    logged.retainAll(blocked.values());
    for (PartitionTime one : blocked.values()) {
      if (now - one.movedAt() >= PartitionTime.BLOCKED_AFTER_MILLIS && logged.add(one)) {
        LOG.warn(
            "{} of source '{}' cannot be read further. {}",
            one.label(),
            step,
            one.obstacle().orElseThrow());
      }
    }
  }

  Set<String> partitions() {
    return blocked.keySet();
  }

  Collection<PartitionTime> times() {
    return blocked.values();
  }
}
