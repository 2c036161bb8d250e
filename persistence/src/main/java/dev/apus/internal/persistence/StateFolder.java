package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.AtomicFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The layout of a state folder, and the lock that gives it one user at a time. */
final class StateFolder implements Closeable {
  private static final String LOCK = "apus.lock";
  private static final String HIGH_WATER_MARK = "apus.high-water";

  /**
   * One channel per folder. On POSIX systems, closing any channel on a file drops the locks that
   * the process holds through all others, so a refused attempt must not have its own to close.
   */
  private static final Map<Path, FileChannel> LOCK_CHANNELS = new HashMap<>();

  private final Path root;

  private StateFolder(Path root) {
    this.root = root;
  }

  static StateFolder lock(Path folder) throws IOException {
    if (Files.exists(folder)) {
      requireOurs(folder);
    }
    AtomicFile.createDirectories(folder);
    StateFolder state = new StateFolder(folder.toRealPath());
    state.acquire(folder);
    return state;
  }

  Path journal() {
    return root.resolve("journal");
  }

  Path largeEntries() {
    return root.resolve("records");
  }

  Path highWaterMark() {
    return root.resolve(HIGH_WATER_MARK);
  }

  Path moveMark(String job) {
    return root.resolve(job + ".moved");
  }

  Path spill() {
    return root.resolve("spill");
  }

  @Override
  public void close() throws IOException {
    synchronized (LOCK_CHANNELS) {
      FileChannel channel = LOCK_CHANNELS.remove(root);
      if (channel != null) {
        channel.close();
      }
    }
  }

  private static void requireOurs(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw JournalFailures.unavailable(
          JournalFailures.folder(folder), "is a file. Choose a folder");
    }
    List<String> names;
    try (Stream<Path> entries = Files.list(folder)) {
      names = entries.map(entry -> entry.getFileName().toString()).toList();
    }
    // The root of a new volume has a lost+found.
    boolean empty = names.stream().allMatch("lost+found"::equals);
    if (!empty && !names.contains(LOCK) && !names.contains(HIGH_WATER_MARK)) {
      throw JournalFailures.unavailable(
          JournalFailures.folder(folder),
          "is not empty, and is not an Apus state folder. Choose a new or an empty folder");
    }
  }

  private void acquire(Path asGiven) throws IOException {
    synchronized (LOCK_CHANNELS) {
      FileChannel channel = LOCK_CHANNELS.get(root);
      if (channel == null) {
        channel =
            FileChannel.open(
                root.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        LOCK_CHANNELS.put(root, channel);
      }
      try {
        if (channel.tryLock() == null) {
          close();
          throw JournalFailures.inUse(asGiven, "another process");
        }
      } catch (OverlappingFileLockException e) {
        throw JournalFailures.inUse(asGiven, "another engine in this process");
      } catch (IOException e) {
        close();
        throw e;
      }
    }
  }
}
