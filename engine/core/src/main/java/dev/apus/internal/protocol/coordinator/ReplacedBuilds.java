package dev.apus.internal.protocol.coordinator;

import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.sharding.JobNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Forgets the replaced builds whose nodes are gone for good. One that is back within a minute is
 * taken for an old node that was restarted, and one that comes later for a rollback.
 */
final class ReplacedBuilds {
  private static final long ABSENCE_MILLIS = 60_000;

  private final Map<String, Long> absentSince = new HashMap<>();

  void forgetThoseGone(ManifestWrites manifest, JobNodes nodes, long now, Runnable then) {
    Manifest current = manifest.latest();
    List<String> gone = findGone(current.deployment().replaced(), nodes::include, now);
    if (!gone.isEmpty() && !current.deployment().isSwitching()) {
      manifest.save(current.with(current.deployment().forgetting(gone)), then);
    }
  }

  List<String> findGone(List<String> replaced, Predicate<String> hasNodes, long now) {
    List<String> absent = replaced.stream().filter(hasNodes.negate()).toList();
    absentSince.keySet().retainAll(absent);
    return absent.stream()
        .filter(
            digest -> now - absentSince.computeIfAbsent(digest, unused -> now) >= ABSENCE_MILLIS)
        .toList();
  }
}
