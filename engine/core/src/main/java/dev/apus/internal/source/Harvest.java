package dev.apus.internal.source;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.connector.SourceContext;
import dev.apus.connector.SourceOutput;
import dev.apus.internal.commit.Read;
import dev.apus.internal.sharding.Keys;
import dev.apus.internal.step.Causes;
import dev.apus.internal.step.Chain;
import dev.apus.internal.step.Records;
import dev.apus.internal.text.Shown;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Takes one read's records into a chain, and encodes them to bound and to checksum the read. */
final class Harvest implements SourceOutput<Object> {
  /**
   * The top half of a checksum that covers only offsets, since its records' bytes may vary. It
   * tells such a checksum from one of bytes, which a ledger may hold for the same source.
   */
  private static final int OFFSETS_ONLY = 0xA9050000;

  private static final int LOW_HALF = 0xFFFF;

  private final String step;
  private final Chain chain;
  private final Records records;
  private final Causes causes;
  private final Codec<Object> codec;
  private final boolean immutable;
  private final boolean deterministic;
  private final Encoder bytes = new Encoder();
  private String partition = "";
  private int maxCount;
  private long maxBytes;
  private int count;
  private long offsets;
  private @Nullable BadRecord firstBad;

  Harvest(String step, Chain chain, Records records, Codec<Object> codec) {
    this.step = step;
    this.chain = chain;
    this.codec = codec;
    this.records = records;
    causes = chain.causes();
    immutable = codec.isImmutable();
    deterministic = codec.isDeterministic();
  }

  void begin(String of, int countLimit, long byteLimit) {
    partition = of;
    causes.beginRead(of);
    maxCount = countLimit;
    maxBytes = byteLimit;
    count = 0;
    offsets = 0;
    firstBad = null;
    bytes.reset();
  }

  int count() {
    return count;
  }

  /** The first input of this read that could not be made into a record. */
  Optional<BadRecord> firstBad() {
    return Optional.ofNullable(firstBad);
  }

  int checksum() {
    return deterministic ? checksumOfBytes() : checksumOfOffsets();
  }

  /** Whether this read agrees with a recorded one, as far as that can be told. */
  boolean matches(Read read) {
    boolean ofOffsets = (read.checksum() & ~LOW_HALF) == OFFSETS_ONLY;
    return count == read.count()
        && (read.checksum() == checksumOfBytes()
            || (ofOffsets ? read.checksum() == checksumOfOffsets() : !deterministic));
  }

  private int checksumOfOffsets() {
    return OFFSETS_ONLY | (int) (Keys.hash(offsets) & LOW_HALF);
  }

  private int checksumOfBytes() {
    CRC32C crc = new CRC32C();
    crc.update(bytes.array(), 0, bytes.size());
    return (int) crc.getValue() ^ Long.hashCode(offsets);
  }

  @Override
  public boolean wantsMore() {
    return count < maxCount && bytes.size() < maxBytes;
  }

  @Override
  public void emit(Object record, long offset) {
    checkRoom();
    int before = bytes.size();
    try {
      codec.encode(record, bytes);
    } catch (CodecException e) {
      bytes.truncate(before);
      reject(offset, String.valueOf(e.getMessage()), Shown.of(record));
      return;
    }
    records.add(immutable ? record : codec.copy(record), note(offset));
    if (records.ids != null) {
      records.identify(() -> idOf(offset));
    }
  }

  /** The reason is left out of the checksum, so that a later release may word it better. */
  @Override
  public void reject(long offset, String reason, String text) {
    checkRoom();
    if (firstBad == null) {
      firstBad = new BadRecord(step, SourceContext.labelOf(partition), offset, reason, text);
    }
    chain.head().failures.bury(note(offset), reason, text, () -> idOf(offset));
    bytes.writeString(text.substring(0, Math.min(text.length(), BadRecord.MAX_TEXT)));
  }

  private int note(long offset) {
    count++;
    offsets = 31 * offsets + offset;
    return causes.addRead(offset);
  }

  private String idOf(long offset) {
    return step + "/" + partition + "/" + offset;
  }

  private void checkRoom() {
    if (!wantsMore()) {
      throw new ApusException(
          "A reader of source '"
              + step
              + "' gave more than was wanted. Ask wantsMore() before each record.");
    }
  }
}
