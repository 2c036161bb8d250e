package dev.apus.internal.sharding;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A node's part in something that all who take part must agree on: the engine, or a job.
 *
 * @param fingerprint what they must agree on, item by item
 * @param subtasks see {@link JobHosts}
 */
record Registration(
    Standing stage, Map<String, String> fingerprint, Map<String, Integer> subtasks) {
  /** How far a node has come. */
  enum Standing {
    /** It has yet to learn whether the others agree. */
    APPLYING,
    REGISTERED,
    /** It takes shards only if no node is registered. */
    LEAVING
  }

  /** A clause for each item on which another node's registration differs. */
  List<String> differencesFrom(Registration other) {
    Set<String> items = new TreeSet<>(fingerprint.keySet());
    items.addAll(other.fingerprint.keySet());
    return items.stream()
        .filter(item -> !valueOf(item).equals(other.valueOf(item)))
        .map(
            item ->
                "%s is %s here, and %s there".formatted(item, valueOf(item), other.valueOf(item)))
        .toList();
  }

  private String valueOf(String item) {
    return fingerprint.getOrDefault(item, "absent");
  }
}
