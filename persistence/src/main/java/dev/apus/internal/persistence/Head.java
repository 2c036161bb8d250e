package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.nio.ByteBuffer;
import java.util.stream.LongStream;

/**
 * What the embedded journal remembers of a persistence id, whatever has been deleted.
 *
 * @param claimant the sequence number of the latest claim, or 0 if this is not a ledger
 * @param lastRecord the sequence number of the latest ledger record, or 0
 */
record Head(long highest, long claimant, long keepFrom, long lastRecord) {
  static final Head EMPTY = new Head(0, 0, 0, 0);

  private static final int BYTES = 4 * Long.BYTES;

  static Head decode(String id, byte[] stored) {
    if (stored.length != BYTES) {
      throw JournalFailures.damaged(JournalFailures.ledger(id), "its head has the wrong size");
    }
    ByteBuffer in = ByteBuffer.wrap(stored);
    Head head = new Head(in.getLong(), in.getLong(), in.getLong(), in.getLong());
    if (!head.isPossible()) {
      throw JournalFailures.damaged(JournalFailures.ledger(id), "its head contradicts itself");
    }
    return head;
  }

  byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(BYTES);
    return out.putLong(highest).putLong(claimant).putLong(keepFrom).putLong(lastRecord).array();
  }

  /** The head after a ledger's entry, if the fence admits it. */
  Head admit(String id, JournalEntry entry) {
    Fence fence = new Fence(highest, claimant);
    if (!fence.admit(entry.sequence(), entry.kind() == JournalEntry.Kind.CLAIM, entry.claimant())) {
      throw refusal(id, entry.sequence());
    }
    return new Head(
        fence.highest(),
        fence.claimant(),
        Math.max(keepFrom, entry.keepFrom()),
        entry.kind() == JournalEntry.Kind.RECORD ? entry.sequence() : lastRecord);
  }

  /** The head after events of an actor that is not a ledger, if they overwrite nothing. */
  Head admitEvents(String id, long first, long last) {
    if (first <= highest || claimant != 0) {
      throw refusal(id, first);
    }
    return new Head(last, 0, keepFrom, 0);
  }

  Head releaseUpTo(long sequence) {
    long released = Math.min(sequence, highest);
    return released < Math.max(keepFrom, 1)
        ? this
        : new Head(highest, claimant, released + 1, lastRecord);
  }

  /** The head that an unused ledger needs, to take an entry from elsewhere as its first. */
  Head before(String id, JournalEntry first) {
    if (!equals(EMPTY)) {
      throw JournalFailures.refused(
          JournalFailures.ledger(id),
          "has been used in this state folder before. Use another folder");
    }
    return new Head(first.sequence() - 1, first.claimant(), first.sequence(), 0);
  }

  Journal.Range range() {
    return new Journal.Range(Math.max(1, keepFrom), highest);
  }

  boolean holdsRecords() {
    return lastRecord > 0 && lastRecord >= keepFrom;
  }

  /** A number that every change raises. Its sum over all heads is the journal's tally. */
  long progress() {
    return highest + keepFrom;
  }

  /** An entity may delete all its events, which puts {@code keepFrom} just past the last. */
  private boolean isPossible() {
    return LongStream.of(claimant, keepFrom, lastRecord).allMatch(number -> number >= 0)
        && LongStream.of(claimant, keepFrom - 1, lastRecord).allMatch(number -> number <= highest);
  }

  private JournalException refusal(String id, long sequence) {
    return JournalFailures.fenced(
        id, "write " + sequence + " was refused, as it stands at " + highest);
  }
}
