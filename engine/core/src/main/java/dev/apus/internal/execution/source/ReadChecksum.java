package dev.apus.internal.execution.source;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.contracts.layout.ValueCheck;
import dev.apus.internal.contracts.layout.ValueHasher;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.sharding.KeyWords;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a read that is made again gives what it gave before. It covers the offsets, and the
 * records' words or hashes if they have any, their bytes if those never vary, or else nothing of
 * them. It also finds the records that cannot be encoded, and how large a slice has grown.
 */
final class ReadChecksum {
  /**
   * The top half of a checksum that covers only offsets. It tells such a checksum from one of
   * bytes, which a ledger may hold for the same source.
   */
  private static final int OFFSETS_ONLY = 0xA9050000;

  private static final int LOW_HALF = 0xFFFF;

  /** Stands for all of a record but its text. */
  private static final int HASHED_RECORD_BYTES = 32;

  /** A record with more text than this has all those after it measured, for a while. */
  private static final int LARGE_TEXT = 2048;

  private static final int MEASURED_AFTER_LARGE = 1 << 20;

  /** After a start, so many are all measured, in case large ones have ended the last run. */
  private static final int MEASURED_AT_FIRST = 1 << 17;

  private static final int UNMEASURED_IN_A_ROW = 60;

  private final Codec<Object> codec;
  private final RecordColumns records;
  private final boolean isFlat;
  private final boolean coversValues;
  private final @Nullable ValueHasher hasher;

  /** Null if each record must be hashed or encoded. */
  private final @Nullable ValueCheck check;

  private final Encoder bytes = new Encoder();
  private final CRC32C crc = new CRC32C();
  private boolean encodesAll;
  private long hashedBytes;

  /** How many more records must all be measured. */
  private int allMeasured = MEASURED_AT_FIRST;

  private long rejects;
  private long values;

  /**
   * Makes one for the reads into some records.
   *
   * @param coversValues false if the digest of the output covers all that a lane gets of them
   */
  ReadChecksum(Codec<Object> codec, RecordColumns records, boolean coversValues) {
    this.codec = codec;
    this.records = records;
    isFlat = records.layout() != null;
    this.coversValues = coversValues;
    check = isFlat || coversValues ? null : ValueCheck.of(codec);
    hasher = check != null ? check.newMeasurer() : isFlat ? null : ValueHasher.of(codec);
  }

  /** Apus 0.1 recorded only checksums of bytes, so what it has read must all be encoded. */
  void begin(boolean encodesAll) {
    this.encodesAll = encodesAll;
    values = 0;
    rejects = 0;
    crc.reset();
    forgetSlice();
  }

  /** Takes in a slice whose records no step has had yet. */
  void endSlice() {
    crc.update(bytes.array(), 0, bytes.size());
    if (coversValues && (isFlat || hasher != null)) {
      values = Digester.mix(values, hasher == null ? sumOfWords() : hasher.hash());
    }
    forgetSlice();
  }

  /** About how large the slice is, without the records that were only packed. */
  long size() {
    return bytes.size() + hashedBytes;
  }

  /**
   * Takes a record that was not packed, and returns how many after it need only be {@linkplain
   * #isEncodable encodable}. To measure a text is to fetch it from memory, which costs more than
   * all else if the job never reads it. So while records are small, those are taken to be as large
   * as this one.
   *
   * @param maxBytes the size that the slice is to keep to
   * @throws CodecException for a record that cannot be encoded, which leaves no trace
   */
  int add(Object record, long maxBytes) {
    long before = hasher == null ? 0 : hasher.textLength();
    if (hasher == null || !hasher.add(record) || encodesAll) {
      encode(record);
      return 0;
    }
    long length = hasher.textLength() - before;
    allMeasured = length > LARGE_TEXT ? MEASURED_AFTER_LARGE : Math.max(0, allMeasured - 1);
    long each = HASHED_RECORD_BYTES + length;
    boolean haveRoom = size() + each * (1 + UNMEASURED_IN_A_ROW) < maxBytes;
    int unmeasured = haveRoom && check != null && allMeasured == 0 ? UNMEASURED_IN_A_ROW : 0;
    hashedBytes += each * (1 + unmeasured);
    return unmeasured;
  }

  boolean isEncodable(Object record) {
    return check != null && check.isEncodable(record);
  }

  void addRejected(String text) {
    bytes.writeString(text);
    rejects = Digester.mix(rejects, text.hashCode());
  }

  int value(long offsets) {
    if (!isFlat && hasher == null) {
      return codec.isDeterministic() ? ofBytes(offsets) : ofOffsets(offsets);
    }
    return (int) KeyWords.hash(Digester.mix(Digester.mix(values, rejects), offsets));
  }

  /** Whether this agrees with a recorded checksum, as far as that can be told. */
  boolean matches(int recorded, long offsets) {
    boolean isOfOffsets = (recorded & ~LOW_HALF) == OFFSETS_ONLY;
    return recorded == value(offsets)
        || recorded == ofBytes(offsets)
        || (isOfOffsets ? recorded == ofOffsets(offsets) : !codec.isDeterministic());
  }

  private void forgetSlice() {
    hashedBytes = 0;
    bytes.reset();
    if (hasher != null) {
      hasher.reset();
    }
  }

  private void encode(Object record) {
    int before = bytes.size();
    try {
      codec.encode(record, bytes);
    } catch (CodecException e) {
      bytes.truncate(before);
      throw e;
    }
  }

  private long sumOfWords() {
    return requireNonNull(records.layout()).sumOfRows(records.wordsFor(0), 0, records.size, -1);
  }

  private static int ofOffsets(long offsets) {
    return OFFSETS_ONLY | (int) (KeyWords.hash(offsets) & LOW_HALF);
  }

  private int ofBytes(long offsets) {
    return (int) crc.getValue() ^ Long.hashCode(offsets);
  }
}
