package dev.apus.internal.persistence.leveldb;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Which files make up a database, by LevelDB's own account. */
final class LevelDbManifest {
  static final String POINTER = "CURRENT";

  private static final int MAX_POINTER_BYTES = 64;
  private static final int LEVELS = 7;

  private static final int COMPARATOR = 1;
  private static final int LOG_NUMBER = 2;
  private static final int NEXT_FILE_NUMBER = 3;
  private static final int LAST_SEQUENCE = 4;
  private static final int COMPACTION_POINTER = 5;
  private static final int REMOVED_TABLE = 6;
  private static final int ADDED_TABLE = 7;
  private static final int PREVIOUS_LOG_NUMBER = 9;

  record TableId(int level, long number) {}

  /** The size of a table, and its first and last keys. */
  record TableBounds(long bytes, byte[] least, byte[] greatest) {
    boolean overlaps(byte[] from, byte[] to) {
      return Arrays.compareUnsigned(greatest, from) >= 0 && Arrays.compareUnsigned(least, to) <= 0;
    }
  }

  private final Path file;
  private final Map<TableId, TableBounds> tables = new HashMap<>();
  private long oldestLog;
  private long intactBytes;

  private LevelDbManifest(Path file) {
    this.file = file;
  }

  static LevelDbManifest read(Path directory) throws IOException {
    LevelDbManifest manifest = new LevelDbManifest(locate(directory));
    manifest.intactBytes = LogFile.read(manifest.file, manifest::apply);
    if (manifest.intactBytes == 0) {
      throw new CorruptionException(manifest.file, "holds no complete record");
    }
    return manifest;
  }

  static Path locate(Path directory) throws IOException {
    Path pointer = directory.resolve(POINTER);
    String line;
    try (InputStream in = Files.newInputStream(pointer)) {
      line = new String(in.readNBytes(MAX_POINTER_BYTES), StandardCharsets.ISO_8859_1);
    }
    if (!line.matches("MANIFEST-[0-9]{1,20}\n")) {
      throw new CorruptionException(pointer, "does not name a manifest");
    }
    return directory.resolve(line.strip());
  }

  Path file() {
    return file;
  }

  long intactBytes() {
    return intactBytes;
  }

  Map<TableId, TableBounds> tables() {
    return tables;
  }

  /** The number of the oldest log that is not in a table yet, or 0 in a new database. */
  long oldestLog() {
    return oldestLog;
  }

  Set<TableId> tablesOverlapping(int level, byte[] from, byte[] to) {
    Set<TableId> overlapping = new HashSet<>();
    tables.forEach(
        (table, extent) -> {
          if (table.level() == level && extent.overlaps(from, to)) {
            overlapping.add(table);
          }
        });
    return overlapping;
  }

  int deepestLevel() {
    return tables.keySet().stream().mapToInt(TableId::level).max().orElse(0);
  }

  private void apply(ByteBuffer record) throws CorruptionException {
    VarintReader edit = new VarintReader(file, "record", record);
    while (edit.hasMore()) {
      switch ((int) Math.min(edit.number(), Integer.MAX_VALUE)) {
        case COMPARATOR -> edit.string();
        case LOG_NUMBER -> oldestLog = edit.number();
        case NEXT_FILE_NUMBER, LAST_SEQUENCE, PREVIOUS_LOG_NUMBER -> edit.number();
        case COMPACTION_POINTER -> {
          level(edit);
          key(edit);
        }
        case REMOVED_TABLE -> tables.remove(table(edit));
        case ADDED_TABLE ->
            tables.put(table(edit), new TableBounds(edit.number(), key(edit), key(edit)));
        default -> throw edit.malformed();
      }
    }
  }

  private static TableId table(VarintReader edit) throws CorruptionException {
    return new TableId(level(edit), edit.number());
  }

  private static int level(VarintReader edit) throws CorruptionException {
    long level = edit.number();
    if (level >= LEVELS) {
      throw edit.malformed();
    }
    return (int) level;
  }

  /** Without the eight bytes of version that LevelDB appends. */
  private static byte[] key(VarintReader edit) throws CorruptionException {
    ByteBuffer versioned = edit.string();
    if (versioned.remaining() < Long.BYTES) {
      throw edit.malformed();
    }
    byte[] key = new byte[versioned.remaining() - Long.BYTES];
    versioned.get(key);
    return key;
  }
}
