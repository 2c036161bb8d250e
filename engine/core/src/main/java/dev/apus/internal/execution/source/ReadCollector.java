package dev.apus.internal.execution.source;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.connector.SourceContext;
import dev.apus.connector.SourceOutput;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.commit.SourceRead;
import dev.apus.internal.execution.step.StepChain;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes one read's records into a chain, a slice at a time and within each slice's bounds. */
class ReadCollector implements SourceOutput<Object> {
  private final String step;
  private final StepChain chain;
  private final RecordColumns records;
  private final RecordMetadata causes;
  private final Codec<Object> codec;
  private final boolean immutable;
  private final ReadChecksum checksum;

  /** How many more records the checksum need not see. */
  private int unmeasured;

  private String partition = "";
  private long maxBytes;
  private long bytesOfSlice;
  private int rejects;
  private int count;
  boolean encodesAll;
  private @Nullable BadRecord firstBad;

  /** The records of the slice so far. Until it is finished, only their values are in the chain. */
  int rows;

  int maxRows;
  private long[] offsets = {};
  private long digestOfOffsets;
  private @Nullable LongConsumer observer;

  ReadCollector(String step, StepChain chain, RecordColumns records, Codec<Object> codec) {
    this.step = step;
    this.chain = chain;
    this.codec = codec;
    this.records = records;
    causes = chain.causes();
    immutable = codec.isImmutable();

    checksum = new ReadChecksum(codec, records, /* coversValues= */ !chain.digestsAllValues());
  }

  static ReadCollector of(
      String step, StepChain chain, RecordColumns records, Codec<Object> codec) {
    FlatLayout layout = records.layout();
    return layout == null
        ? new ReadCollector(step, chain, records, codec)
        : (ReadCollector)
            Templates.specialise(
                FlatReadCollector.class, layout, Object.class, step, chain, records, codec);
  }

  /** See {@link ReadChecksum#begin}. */
  final void begin(String of, boolean encodesAll) {
    partition = of;
    this.encodesAll = encodesAll;
    count = 0;
    digestOfOffsets = 0;
    firstBad = null;
    checksum.begin(encodesAll);
  }

  void beginSlice(int countLimit, long byteLimit) {
    causes.beginRead(partition);
    maxRows = countLimit;
    maxBytes = byteLimit;
    rows = 0;
    rejects = 0;
    unmeasured = 0;
    offsets = offsets.length < countLimit ? new long[countLimit] : offsets;
  }

  /** Makes the records of the slice the chain's. */
  final void finishSlice() {
    records.adopt(rows, causes.addReads(offsets, rows));
    String[] ids = records.ids;
    for (int row = 0; ids != null && row < rows; row++) {
      ids[row] = idOf(offsets[row]);
    }
    if (observer != null) {
      Arrays.stream(offsets, 0, rows).forEach(observer);
    }
    bytesOfSlice = checksum.size();
    // A replay stops at the last record, and so never sees an empty slice.
    if (countOfSlice() > 0) {
      checksum.endSlice();
    }
    count += countOfSlice();
  }

  /** The records and rejects of all the finished slices. */
  final int count() {
    return count;
  }

  final int countOfSlice() {
    return rows + rejects;
  }

  /** About how large the last finished slice was, without the records that were only packed. */
  final long bytesOfSlice() {
    return bytesOfSlice;
  }

  /** The first input of this read that could not be made into a record. */
  final Optional<BadRecord> firstBad() {
    return Optional.ofNullable(firstBad);
  }

  /** Has the offset of each record and reject shown from now on, or with null no longer. */
  final void showOffsetsTo(@Nullable LongConsumer each) {
    observer = each;
  }

  /** Of all the finished slices. */
  final int checksum() {
    return checksum.value(digestOfOffsets);
  }

  final boolean matches(SourceRead read) {
    return count() == read.count() && checksum.matches(read.checksum(), digestOfOffsets);
  }

  @Override
  public final boolean wantsMore() {
    return rows < maxRows;
  }

  @Override
  public void emit(Object record, long offset) {
    if (unmeasured > 0 && rows < maxRows && checksum.isEncodable(record)) {
      unmeasured--;
      put(record, offset);
    } else {
      measureAndPut(record, offset);
    }
  }

  private void measureAndPut(Object record, long offset) {
    checkRoom();
    try {
      unmeasured = checksum.add(record, maxBytes);
    } catch (CodecException e) {
      reject(offset, String.valueOf(e.getMessage()), Display.of(record));
      return;
    }
    put(record, offset);
    stopIfLarge();
  }

  private void put(Object record, long offset) {
    if (!records.put(rows, immutable ? record : codec.copy(record))) {
      throw new IllegalStateException("A record that was encoded could not be packed");
    }
    note(offset);
  }

  /** The reason is left out of the checksum, so that a later release may word it better. */
  @Override
  public final void reject(long offset, String reason, String text) {
    checkRoom();
    if (firstBad == null) {
      firstBad = new BadRecord(step, SourceContext.labelOf(partition), offset, reason, text);
    }
    int cause = causes.addReads(new long[] {offset}, 1);
    chain.head().failures.deadLetter(cause, reason, text, () -> idOf(offset));
    checksum.addRejected(text.substring(0, Math.min(text.length(), BadRecord.MAX_TEXT)));
    digestOfOffsets = 31 * digestOfOffsets + offset;
    if (observer != null) {
      observer.accept(offset);
    }
    rejects++;
    maxRows--;
    stopIfLarge();
  }

  /** Counts a record whose value is in its row. */
  final void note(long offset) {
    offsets[rows++] = offset;
    digestOfOffsets = 31 * digestOfOffsets + offset;
  }

  private void stopIfLarge() {
    if (checksum.size() >= maxBytes) {
      maxRows = rows;
    }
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
