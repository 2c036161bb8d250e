package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * One event of a ledger, as a journal stores it.
 *
 * @param claimant the sequence number of the writer's claim
 * @param keepFrom the lowest sequence number still needed, at most this entry's own
 * @param seal whether the loss of this entry must be detectable before it is acknowledged
 */
public record JournalEntry(
    Kind kind, long sequence, long claimant, long keepFrom, boolean seal, byte[] payload) {
  static final byte VERSION = 1;
  public static final int HEADER_BYTES = Integer.BYTES + 3 + 3 * Long.BYTES;

  public enum Kind {
    /** The first entry of each writer. */
    CLAIM('C'),
    /** What the owner appended. */
    RECORD('R'),
    /** Releases everything before it. */
    ERASURE('X'),
    /** A serialized event of some other persistent actor. Ledgers hold none. */
    EVENT('E');

    private final byte code;

    Kind(char code) {
      this.code = (byte) code;
    }
  }

  public byte[] encode() {
    return ByteBuffer.allocate(HEADER_BYTES + payload.length).put(header()).put(payload).array();
  }

  /** What {@link #encode} puts before the payload. */
  byte[] header() {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES).position(Integer.BYTES);
    out.put(VERSION).put(kind.code).put((byte) (seal ? 1 : 0));
    out.putLong(sequence).putLong(claimant).putLong(keepFrom);
    CRC32C checksum = new CRC32C();
    checksum.update(out.array(), Integer.BYTES, HEADER_BYTES - Integer.BYTES);
    checksum.update(payload);
    return out.putInt(0, (int) checksum.getValue()).array();
  }

  /**
   * The inverse of {@link #encode}.
   *
   * @throws JournalException that names the ledger, if the bytes are damaged or in a newer format
   */
  public static JournalEntry decode(String ledgerId, byte[] stored) {
    ByteBuffer in = ByteBuffer.wrap(stored);
    // The checksum comes first in every version, so that damage is not taken for a newer format.
    if (stored.length <= Integer.BYTES || in.getInt() != checksum(stored)) {
      throw damaged(ledgerId, "has a bad checksum");
    }
    int version = Byte.toUnsignedInt(in.get());
    if (version > VERSION) {
      throw JournalFailures.newerFormat(JournalFailures.ledger(ledgerId), version, VERSION);
    }
    if (version != VERSION || stored.length < HEADER_BYTES) {
      throw damaged(ledgerId, "has no valid header");
    }
    Kind kind = kindOf(ledgerId, in.get());
    byte seal = in.get();
    long sequence = in.getLong();
    long claimant = in.getLong();
    long keepFrom = in.getLong();
    if ((seal != 0 && seal != 1)
        || sequence < 1
        || Math.min(claimant, keepFrom) < 0
        || Math.max(claimant, keepFrom) > sequence) {
      throw damaged(ledgerId, "has a header that contradicts itself");
    }
    byte[] payload = Arrays.copyOfRange(stored, HEADER_BYTES, stored.length);
    return new JournalEntry(kind, sequence, claimant, keepFrom, seal == 1, payload);
  }

  private static Kind kindOf(String ledgerId, byte code) {
    for (Kind kind : Kind.values()) {
      if (kind.code == code) {
        return kind;
      }
    }
    throw damaged(ledgerId, "is of unknown kind " + code);
  }

  private static JournalException damaged(String ledgerId, String problem) {
    return JournalFailures.damaged(JournalFailures.ledger(ledgerId), "a record " + problem);
  }

  private static int checksum(byte[] stored) {
    CRC32C checksum = new CRC32C();
    checksum.update(stored, Integer.BYTES, stored.length - Integer.BYTES);
    return (int) checksum.getValue();
  }
}
