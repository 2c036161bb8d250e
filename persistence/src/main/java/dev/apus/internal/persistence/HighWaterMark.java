package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.AtomicFile;
import dev.apus.internal.persistence.leveldb.CorruptionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * How far the journal had certainly come, kept outside LevelDB, to which a lost tail looks like a
 * torn write.
 *
 * <p>Two slots are overwritten in turn, so raising the mark needs no free space, and a torn write
 * leaves the other slot. The slots also carry the format version of the whole folder.
 */
final class HighWaterMark implements Closeable {
  static final int FOLDER_VERSION = 1;
  static final int SLOT_SPACING = 4096;

  private static final int COVERED_BYTES = Integer.BYTES + Long.BYTES;
  private static final int SLOT_BYTES = COVERED_BYTES + Integer.BYTES;
  private static final long UNREADABLE = -1;

  private final RandomAccessFile file;
  private long value;
  private int olderSlot;

  private HighWaterMark(Path path, long first, long second) throws IOException {
    this.file = new RandomAccessFile(path.toFile(), "rw");
    this.value = Math.max(first, second);
    this.olderSlot = first <= second ? 0 : 1;
  }

  static void create(Path path) throws IOException {
    byte[] empty = slot(FOLDER_VERSION, 0);
    ByteBuffer both = ByteBuffer.allocate(SLOT_SPACING + SLOT_BYTES);
    AtomicFile.write(path, both.put(0, empty).put(SLOT_SPACING, empty).array());
  }

  static HighWaterMark open(Path path) throws IOException {
    if (!Files.exists(path)) {
      throw new CorruptionException(path, "is missing");
    }
    if (Files.size(path) != SLOT_SPACING + SLOT_BYTES) {
      throw new CorruptionException(path, "has the wrong size");
    }
    ByteBuffer both = ByteBuffer.wrap(Files.readAllBytes(path));
    long first = valueOf(path, both.slice(0, SLOT_BYTES));
    long second = valueOf(path, both.slice(SLOT_SPACING, SLOT_BYTES));
    if (first == UNREADABLE && second == UNREADABLE) {
      throw new CorruptionException(path, "has no intact copy of the mark");
    }
    return new HighWaterMark(path, first, second);
  }

  long value() {
    return value;
  }

  /** Returns once the mark is synced. */
  void raiseTo(long tally) throws IOException {
    if (tally > value) {
      file.seek((long) olderSlot * SLOT_SPACING);
      file.write(slot(FOLDER_VERSION, tally));
      file.getFD().sync();
      value = tally;
      olderSlot ^= 1;
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  static byte[] slot(int version, long value) {
    ByteBuffer slot = ByteBuffer.allocate(SLOT_BYTES).putInt(version).putLong(value);
    return slot.putInt(checksum(slot)).array();
  }

  private static long valueOf(Path path, ByteBuffer slot) {
    if (slot.getInt(COVERED_BYTES) != checksum(slot)) {
      return UNREADABLE;
    }
    int version = slot.getInt();
    if (version > FOLDER_VERSION) {
      throw JournalFailures.newerFormat(
          JournalFailures.folder(path.resolveSibling("")), version, FOLDER_VERSION);
    }
    long value = slot.getLong();
    return version == FOLDER_VERSION && value >= 0 ? value : UNREADABLE;
  }

  private static int checksum(ByteBuffer slot) {
    CRC32C checksum = new CRC32C();
    checksum.update(slot.slice(0, COVERED_BYTES));
    return (int) checksum.getValue();
  }
}
