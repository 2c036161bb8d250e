package dev.apus.internal.persistence.leveldb;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Refuses a write while there is still room to fail cleanly. The native library writes through
 * mapped memory, where a full disk kills the process, and the port retries a compaction forever.
 */
final class DiskSpace {
  private static final long LEAST_RESERVE_BYTES = 256 << 10;
  private static final long LARGEST_COMPACTION_BYTES = 128 << 20;

  private static final long LARGEST_SPARE_BYTES = 32 << 20;

  private final File directory;

  DiskSpace(Path directory) {
    this.directory = directory.toFile();
  }

  void require(long writeBytes) throws IOException {
    long usable = directory.getUsableSpace();
    // A write is in the log and in a table for a moment, and a compaction copies what it merges.
    long forWrite = LEAST_RESERVE_BYTES + 2 * writeBytes;
    if (usable >= forWrite + LARGEST_COMPACTION_BYTES) {
      return;
    }
    long needed = forWrite + Math.min(usedBytes(), LARGEST_COMPACTION_BYTES);
    boolean reportsItsSize = directory.getTotalSpace() > 0;
    if (usable < needed && reportsItsSize) {
      throw new IOException(
          "No space left on device: "
              + (usable >> 10)
              + " KiB free, "
              + (needed >> 10)
              + " needed");
    }
  }

  void requireSpare() throws IOException {
    require(Math.min(LARGEST_SPARE_BYTES, directory.getTotalSpace() / 32));
  }

  long usedBytes() {
    File[] files = directory.listFiles();
    long bytes = 0;
    if (files != null) {
      for (File file : files) {
        bytes += file.length();
      }
    }
    return bytes;
  }
}
