package dev.apus.internal.persistence.leveldb;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Verifies an uncompressed LevelDB table: its footer, its index, and every block in the index. */
final class TableFile {
  private static final int FOOTER_BYTES = 48;
  private static final long MAGIC = 0xdb4775248b80fb57L;

  /** A compression type, which the checksum covers, and the checksum. */
  private static final int BLOCK_TRAILER_BYTES = 1 + Integer.BYTES;

  /** By how much the port overstates the size of a table that a compaction wrote. */
  private static final int OVERSTATED_BYTES = 4;

  /**
   * Far above any block that the journal writes. The footer has no checksum to vouch for a length.
   */
  private static final int MAX_BLOCK_BYTES = 64 << 20;

  private static final byte UNCOMPRESSED = 0;

  private record Block(long offset, int length) {
    long end() {
      return offset + length + BLOCK_TRAILER_BYTES;
    }
  }

  private final Path file;
  private final FileChannel channel;
  private final long size;

  private TableFile(Path file, FileChannel channel, long size) {
    this.file = file;
    this.channel = channel;
    this.size = size;
  }

  static void verify(Path file, long recordedSize) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long size = channel.size();
      if (size != recordedSize && size != recordedSize - OVERSTATED_BYTES) {
        throw new CorruptionException(file, "has " + size + " bytes instead of " + recordedSize);
      }
      new TableFile(file, channel, size).verify();
    }
  }

  /** Moves the footer of a verified table to where the native library will look for it. */
  static void padTo(Path file, long recordedSize) throws IOException {
    if (Files.size(file) == recordedSize) {
      return;
    }
    byte[] table = Files.readAllBytes(file);
    byte[] padded = Arrays.copyOf(table, (int) recordedSize);
    System.arraycopy(
        table, table.length - FOOTER_BYTES, padded, padded.length - FOOTER_BYTES, FOOTER_BYTES);
    AtomicFile.write(file, padded);
  }

  private void verify() throws IOException {
    if (size < FOOTER_BYTES) {
      throw new CorruptionException(file, "has no footer");
    }
    ByteBuffer bytes = read(size - FOOTER_BYTES, FOOTER_BYTES);
    VarintReader footer = new VarintReader(file, "footer", bytes);
    if (bytes.getLong(FOOTER_BYTES - Long.BYTES) != MAGIC) {
      throw footer.malformed();
    }
    readVerified(blockAt(footer)); // the index of filters, which is empty
    VarintReader index = entriesOf(readVerified(blockAt(footer)));
    long verifiedUpTo = 0;
    while (index.hasMore()) {
      index.number(); // the bytes of the key that it shares with the one before
      long keyBytes = index.number();
      long handleBytes = index.number();
      index.take(keyBytes);
      Block block = blockAt(new VarintReader(file, "index", index.take(handleBytes)));
      if (block.offset() != verifiedUpTo) {
        throw index.malformed();
      }
      readVerified(block);
      verifiedUpTo = block.end();
    }
  }

  /** The entries are followed by their restart points, and by the number of those. */
  private VarintReader entriesOf(ByteBuffer index) throws CorruptionException {
    int countAt = index.limit() - Integer.BYTES;
    long end =
        countAt < 0 ? -1 : countAt - Integer.BYTES * Integer.toUnsignedLong(index.getInt(countAt));
    if (end < 0) {
      throw new CorruptionException(file, "has a malformed index");
    }
    return new VarintReader(file, "index", index.limit((int) end));
  }

  private Block blockAt(VarintReader handle) throws CorruptionException {
    long offset = handle.number();
    long length = handle.number();
    if (length > MAX_BLOCK_BYTES || offset > size - FOOTER_BYTES - BLOCK_TRAILER_BYTES - length) {
      throw handle.malformed();
    }
    return new Block(offset, (int) length);
  }

  private ByteBuffer readVerified(Block block) throws IOException {
    int covered = block.length() + 1;
    ByteBuffer bytes = read(block.offset(), block.length() + BLOCK_TRAILER_BYTES);
    if (bytes.getInt(covered) != Checksums.masked(bytes.slice(0, covered))) {
      throw new CorruptionException(
          file, "has a bad checksum in the block at byte " + block.offset());
    }
    if (bytes.get(block.length()) != UNCOMPRESSED) {
      throw new CorruptionException(file, "has a compressed block at byte " + block.offset());
    }
    return bytes.limit(block.length());
  }

  private ByteBuffer read(long offset, int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes, offset + bytes.position()) < 0) {
        throw new CorruptionException(file, "ends early");
      }
    }
    return bytes.flip();
  }
}
