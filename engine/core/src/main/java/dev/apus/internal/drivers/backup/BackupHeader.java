package dev.apus.internal.drivers.backup;

import static java.util.stream.Collectors.joining;

import dev.apus.Backup;
import dev.apus.codec.Codec;
import dev.apus.internal.drivers.log.StoredLogs;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.protocol.manifest.Manifest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/**
 * What a backup says of itself.
 *
 * @param time from just before its snapshot
 * @param logs the names of the job's logs' ledgers
 */
record BackupHeader(String job, Instant time, Manifest manifest, List<String> logs) {
  static final Codec<BackupHeader> CODEC =
      Codec.ofRecord(BackupHeader.class)
          .withField("manifest", Codec.BYTES.as(Manifest::fromBytes, Manifest::toBytes));

  /** The notes come before what any restore from it means. */
  Backup describe(Path file, List<String> notes) {
    String build = manifest.deployment().build().name();
    List<String> sentences = new ArrayList<>(notes);
    if (time.isAfter(Instant.now().plus(Duration.ofMinutes(1)))) {
      sentences.add(
          "This backup is dated in the future, so a clock is or was wrong, and another backup may be newer.");
    }
    sentences.add(
        "Job '%s' goes back to %s. It reads its sources again from where it stood then, so they must still hold that input."
            .formatted(job, time.truncatedTo(ChronoUnit.SECONDS)));
    List<String> mirrors = manifest.mirrors();
    List<String> sinks = manifest.sinks().stream().filter(sink -> !mirrors.contains(sink)).toList();
    if (!sinks.isEmpty()) {
      sentences.add("Output since then may come again, in " + quoted(sinks) + ".");
    }
    List<String> inboxes = inboxes();
    if (!inboxes.isEmpty()) {
      sentences.add(
          "Records that were sent since then to inbox %s are lost, even if they were acknowledged. A numbered producer is told from which number to send again."
              .formatted(quoted(inboxes)));
    }
    if (!mirrors.isEmpty()) {
      sentences.add(
          "Mirror %s will be emptied and written anew when the job starts. One in files needs a new folder instead."
              .formatted(quoted(mirrors)));
    }
    sentences.add("Edits of state, rescales and upgrades since then are undone.");
    if (manifest.status() == Manifest.Status.RUNNING) {
      sentences.add(
          "The job was not drained, so start it with %s first."
              .formatted(build.isEmpty() ? "the build that ran it" : "build " + build));
    }
    return new Backup(file, job, time, build, List.copyOf(sentences));
  }

  private List<String> inboxes() {
    return logs.stream()
        .map(ledger -> StoredLogs.nameOf(ledger, manifest.storedLogNames()))
        .filter(
            log ->
                manifest
                    .layout()
                    .step(log)
                    .filter(step -> step.kind() == StepKind.SOURCE)
                    .isPresent())
        .toList();
  }

  private static String quoted(List<String> names) {
    return names.stream().collect(joining("', '", "'", "'"));
  }
}
