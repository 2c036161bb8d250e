package dev.apus.internal.persistence.leveldb;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.temporal.ChronoField;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the names of LevelDB's logs durable. Neither implementation syncs the directory when it
 * begins a log, so a power failure could take the whole file, with the synced writes in it.
 */
final class LogNames {
  private static final Duration FINE_TICK = Duration.ofMillis(50);
  private static final Duration COARSE_TICK = Duration.ofSeconds(3);

  private final Path directory;
  private Set<Path> synced = Set.of();
  private @Nullable FileTime modified;
  private long modifiedSeenNanos;

  /** Whether the next change of the directory is sure to give it another time. */
  private boolean isSettled;

  LogNames(Path directory) {
    this.directory = directory;
  }

  /** Syncs the directory if it has a new log, and says whether it did. Mostly it only stats. */
  boolean syncNew() throws IOException {
    FileTime time = Files.getLastModifiedTime(directory);
    if (!time.equals(modified)) {
      modified = time;
      modifiedSeenNanos = System.nanoTime();
    } else if (isSettled) {
      return false;
    }
    boolean isInWholeSeconds = time.toInstant().get(ChronoField.NANO_OF_SECOND) == 0;
    Duration tick = isInWholeSeconds ? COARSE_TICK : FINE_TICK;
    isSettled = System.nanoTime() - modifiedSeenNanos > tick.toNanos();
    Set<Path> logs = new HashSet<>();
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(directory, entry -> entry.toString().endsWith(".log"))) {
      entries.forEach(logs::add);
    }
    if (synced.containsAll(logs)) {
      return false;
    }
    AtomicFile.syncEntryOf(logs.iterator().next());
    synced = logs;
    return true;
  }
}
