package dev.apus.internal.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.internal.persistence.failure.JournalFailures;
import java.nio.ByteBuffer;

/**
 * The keys of the embedded journal: all heads, then the tally, then the entries by id and number.
 */
final class JournalKeys {
  private static final byte HEAD = 1;
  private static final byte ENTRY = 3;
  private static final int CHUNK_KEY_OVERHEAD_BYTES = 1 + 2 * Integer.BYTES + Long.BYTES;

  static final byte[] FIRST_HEAD = {HEAD};
  static final byte[] TALLY = {2};

  private JournalKeys() {}

  static byte[] head(String id) {
    byte[] name = id.getBytes(UTF_8);
    return ByteBuffer.allocate(1 + name.length).put(HEAD).put(name).array();
  }

  static String idOfHead(byte[] key) {
    return new String(key, 1, key.length - 1, UTF_8);
  }

  /** The key of an entry's first chunk. */
  static byte[] entry(String id, long sequence) {
    return chunk(id, sequence, 0);
  }

  static byte[] afterEntry(String id, long sequence) {
    return chunk(id, sequence, Integer.MAX_VALUE);
  }

  /** The length keeps the entries of one id apart from those of any id that begins with it. */
  static byte[] chunk(String id, long sequence, int offset) {
    byte[] name = id.getBytes(UTF_8);
    ByteBuffer key = ByteBuffer.allocate(CHUNK_KEY_OVERHEAD_BYTES + name.length);
    return key.put(ENTRY).putInt(name.length).put(name).putLong(sequence).putInt(offset).array();
  }

  /** Takes a key that was found among the entries of an id. */
  static long sequenceOf(String id, byte[] chunkKey) {
    ByteBuffer key = ByteBuffer.wrap(chunkKey);
    int nameBytes = chunkKey.length - CHUNK_KEY_OVERHEAD_BYTES;
    if (nameBytes < 0 || key.getInt(1) != nameBytes) {
      throw JournalFailures.damaged(JournalFailures.ledger(id), "a record has a malformed key");
    }
    return key.getLong(chunkKey.length - Integer.BYTES - Long.BYTES);
  }
}
