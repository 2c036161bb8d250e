package dev.apus.internal.persistence.leveldb;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Verifies a closed database before LevelDB opens it, and cuts off a torn last write.
 *
 * <p>Left to itself, the pure-Java port skips damaged log records and never checks a table, while
 * the native library can abort the process on a damaged index, and calls a torn write corruption.
 */
final class Inspection {
  private Inspection() {}

  /** Changes nothing unless every file is sound. */
  static void prepare(Path directory, Backend backend) throws IOException {
    try {
      LevelDbManifest manifest = LevelDbManifest.read(directory);
      Map<Path, Long> tableSizes = verifyTables(directory, manifest);
      Map<Path, Long> intactBytes = verifyLogs(directory, manifest);
      for (Map.Entry<Path, Long> log : intactBytes.entrySet()) {
        try (FileChannel channel = FileChannel.open(log.getKey(), StandardOpenOption.WRITE)) {
          channel.truncate(log.getValue());
        }
      }
      if (backend.isNative()) {
        for (Map.Entry<Path, Long> table : tableSizes.entrySet()) {
          TableFile.padTo(table.getKey(), table.getValue());
        }
      }
    } catch (NoSuchFileException e) {
      throw new CorruptionException(Path.of(e.getFile()), "is missing");
    }
  }

  /** Returns the size that the manifest records for each table. */
  private static Map<Path, Long> verifyTables(Path directory, LevelDbManifest manifest)
      throws IOException {
    Map<Path, Long> sizes = new TreeMap<>();
    manifest
        .tables()
        .forEach(
            (table, extent) ->
                sizes.put(numbered(directory, table.number(), "sst"), extent.bytes()));
    for (Map.Entry<Path, Long> table : sizes.entrySet()) {
      TableFile.verify(table.getKey(), table.getValue());
    }
    return sizes;
  }

  /** Returns where the complete records end, in the manifest and in each log. */
  private static Map<Path, Long> verifyLogs(Path directory, LevelDbManifest manifest)
      throws IOException {
    Path oldestLog = numbered(directory, manifest.oldestLog(), "log");
    if (manifest.oldestLog() > 0 && !Files.exists(oldestLog)) {
      throw new CorruptionException(oldestLog, "is missing");
    }
    Map<Path, Long> intactBytes = new TreeMap<>();
    intactBytes.put(manifest.file(), manifest.intactBytes());
    try (DirectoryStream<Path> logs = Files.newDirectoryStream(directory, "[0-9]*.log")) {
      for (Path log : logs) {
        intactBytes.put(log, LogFile.read(log, record -> {}));
      }
    }
    return intactBytes;
  }

  private static Path numbered(Path directory, long number, String extension) {
    return directory.resolve(String.format(Locale.ROOT, "%06d.%s", number, extension));
  }
}
