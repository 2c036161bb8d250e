package dev.apus.internal.drivers.backup;

import dev.apus.ApusException;
import dev.apus.Backup;
import dev.apus.Backups;
import dev.apus.Job;
import dev.apus.internal.drivers.concurrent.Daemons;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.protocol.ownership.LocalJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The backups of one open job on one node, made one at a time on a thread of their own. Every node
 * looks at the folder, and the one whose turn it is adds to it. So the folder alone says when the
 * next is due, whichever node made the last.
 */
public final class JobBackups {
  /** That of all notices, which a program that shows them itself can silence. */
  private static final Logger LOG = LoggerFactory.getLogger(Job.class);

  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
  private static final Duration AFTER_FAILURE = Duration.ofMinutes(1);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);

  /** The backup's time and a commit's may be read on different nodes. */
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(5);

  private final Journal journal;
  private final LocalJob job;
  private final Optional<Backups> schedule;
  private final Lock turns;
  private final List<Long> restoredAt;
  private final ScheduledExecutorService thread;
  private final Queue<CompletableFuture<Backup>> asked = new ConcurrentLinkedQueue<>();
  private volatile Optional<Instant> newest = Optional.empty();
  private volatile Optional<String> failure = Optional.empty();
  private Instant retryAt = Instant.MIN;

  public JobBackups(
      Journal journal,
      LocalJob job,
      Optional<Backups> schedule,
      Lock turns,
      List<Long> restoredAt) {
    this.turns = turns;
    this.restoredAt = restoredAt;
    this.journal = journal;
    this.job = job;
    this.schedule = schedule;
    thread =
        Executors.newSingleThreadScheduledExecutor(
            Daemons.named("apus-backups-" + job.graph.name()));
    schedule.ifPresent(unused -> job.setOldestBackup(Long.MIN_VALUE));
  }

  /** The generation is given only while the job runs, and it is this node's turn to back it up. */
  @SuppressWarnings("FutureReturnValueIgnored") // It ends with its thread.
  public void start(Supplier<OptionalInt> generation) {
    schedule.ifPresent(
        backups ->
            thread.scheduleWithFixedDelay(
                () -> look(backups, generation.get()),
                0,
                BETWEEN_LOOKS.toMillis(),
                TimeUnit.MILLISECONDS));
  }

  public CompletableFuture<Backup> backUp(Path folder) {
    CompletableFuture<Backup> result = new CompletableFuture<>();
    asked.add(result);
    try {
      thread.execute(
          () -> {
            try {
              result.complete(write(folder));
            } catch (InterruptedException e) {
              failAsked();
            } catch (RuntimeException | Error e) {
              result.completeExceptionally(e);
            }
            asked.removeIf(CompletableFuture::isDone);
          });
    } catch (RejectedExecutionException e) {
      failAsked();
    }
    return result;
  }

  public Optional<Instant> newest() {
    return newest;
  }

  /** Why the last try failed, if it did. */
  public Optional<String> failure() {
    return failure;
  }

  /** Breaks off the backup that is under way. */
  public void close() {
    thread.shutdownNow();
    Futures.holdsWithin(thread::isTerminated, STOP_PATIENCE);
    failAsked();
  }

  private void look(Backups backups, OptionalInt generation) {
    BackupFolder folder = new BackupFolder(backups.folder());
    try {
      List<BackupFolder.Listed> kept = list(folder);
      if (generation.isEmpty()) {
        failure = Optional.empty();
      } else if (Instant.now().isAfter(retryAt) && isDue(kept, backups, generation.getAsInt())) {
        write(backups.folder());
        for (BackupFolder.Listed old : kept.stream().skip(backups.kept() - 1L).toList()) {
          Files.deleteIfExists(old.file());
        }
        list(folder);
        failure = Optional.empty();
      }
    } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
      String reason =
          e instanceof ApusException ? String.valueOf(e.getMessage()) : "A backup has failed: " + e;
      if (!thread.isShutdown() && !failure.equals(Optional.of(reason))) {
        LOG.warn("{}", reason);
      }
      failure = Optional.of(reason);
      retryAt = Instant.now().plus(Collections.min(List.of(AFTER_FAILURE, backups.interval())));
    }
  }

  private Backup write(Path folder) throws InterruptedException {
    turns.lockInterruptibly();
    try {
      return new BackupWriter(journal, job.graph.name(), folder).write();
    } finally {
      turns.unlock();
    }
  }

  private List<BackupFolder.Listed> list(BackupFolder folder) {
    // One from the future, by a clock that was wrong, must not put off the next.
    Instant latest = Instant.now().plus(CLOCK_SKEW);
    List<BackupFolder.Listed> kept =
        folder.listOf(job.graph.name()).stream()
            .filter(backup -> backup.time().isBefore(latest))
            .toList();
    newest = kept.stream().findFirst().map(BackupFolder.Listed::time);
    if (!kept.isEmpty()) {
      Duration margin = journal instanceof SharedJournal ? CLOCK_SKEW : Duration.ZERO;
      job.setOldestBackup(kept.get(kept.size() - 1).time().minus(margin).toEpochMilli());
    }
    return kept;
  }

  /**
   * One from before an upgrade needs the old build, and one from before a restore would undo it.
   */
  private boolean isDue(List<BackupFolder.Listed> kept, Backups backups, int generation) {
    return kept.stream()
        .findFirst()
        .filter(
            last -> Duration.between(last.time(), Instant.now()).compareTo(backups.interval()) < 0)
        .flatMap(BackupFolder::headerOf)
        .map(BackupHeader::manifest)
        .filter(
            manifest ->
                manifest.layout().generation() == generation
                    && manifest.deployment().isOf(job.build)
                    && manifest.restores().times().equals(restoredAt))
        .isEmpty();
  }

  private void failAsked() {
    ApusException closed =
        new ApusException(
            "Job '%s' is closed. Back it up with JournalReader.backUp."
                .formatted(job.graph.name()));
    asked.forEach(result -> result.completeExceptionally(closed));
    asked.clear();
  }
}
