package dev.apus.persistence.leveldb;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Verifies a closed database before LevelDB opens it, and cuts off a torn last write.
 *
 * <p>Left to itself, the pure-Java port skips damaged log records and never checks a table, while
 * the native library can abort the process on a damaged index, and calls a torn write corruption.
 */
final class Inspection {
  private Inspection() {}

  static void verifyAndTrim(Path directory) throws IOException {
    Map<Path, Long> intactBytes;
    try {
      intactBytes = verify(directory);
    } catch (NoSuchFileException e) {
      throw new CorruptionException(Path.of(e.getFile()), "is missing");
    }
    for (Map.Entry<Path, Long> log : intactBytes.entrySet()) {
      try (FileChannel channel = FileChannel.open(log.getKey(), StandardOpenOption.WRITE)) {
        channel.truncate(log.getValue());
      }
    }
  }

  /** Returns where the complete records end, in the manifest and in each log. */
  private static Map<Path, Long> verify(Path directory) throws IOException {
    Manifest manifest = Manifest.read(directory);
    for (Map.Entry<Manifest.Table, Long> table : manifest.tableSizes().entrySet()) {
      TableFile.verify(numbered(directory, table.getKey().number(), "sst"), table.getValue());
    }
    Path oldestLog = numbered(directory, manifest.oldestLog(), "log");
    if (manifest.oldestLog() > 0 && !Files.exists(oldestLog)) {
      throw new NoSuchFileException(oldestLog.toString());
    }
    Map<Path, Long> intactBytes = new HashMap<>();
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
