package dev.apus.internal.source;

import dev.apus.ApusException;
import dev.apus.BadRecord;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.connector.SourceContext;
import dev.apus.connector.SourceOutput;
import dev.apus.internal.commit.Read;
import dev.apus.internal.step.Causes;
import dev.apus.internal.step.Chain;
import dev.apus.internal.step.Records;
import dev.apus.internal.text.Shown;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes one read's records into a chain, within the read's bounds. */
final class Harvest implements SourceOutput<Object> {
  private final String step;
  private final Chain chain;
  private final Records records;
  private final Causes causes;
  private final Codec<Object> codec;
  private final boolean immutable;
  private final ReadChecksum checksum;
  private String partition = "";
  private int maxCount;
  private long maxBytes;
  private int count;
  private @Nullable BadRecord firstBad;

  Harvest(String step, Chain chain, Records records, Codec<Object> codec) {
    this.step = step;
    this.chain = chain;
    this.codec = codec;
    this.records = records;
    causes = chain.causes();
    immutable = codec.isImmutable();
    checksum = new ReadChecksum(codec);
  }

  void begin(String of, int countLimit, long byteLimit) {
    begin(of, countLimit, byteLimit, /* isAgain= */ false);
  }

  void beginAgain(Read read) {
    begin(read.range().partition(), read.count(), Long.MAX_VALUE, /* isAgain= */ true);
  }

  private void begin(String of, int countLimit, long byteLimit, boolean isAgain) {
    partition = of;
    causes.beginRead(of);
    maxCount = countLimit;
    maxBytes = byteLimit;
    count = 0;
    firstBad = null;
    checksum.begin(isAgain);
  }

  int count() {
    return count;
  }

  /** The first input of this read that could not be made into a record. */
  Optional<BadRecord> firstBad() {
    return Optional.ofNullable(firstBad);
  }

  int checksum() {
    return checksum.value();
  }

  boolean matches(Read read) {
    return count == read.count() && checksum.matches(read.checksum());
  }

  @Override
  public boolean wantsMore() {
    return count < maxCount && checksum.size() < maxBytes;
  }

  @Override
  public void emit(Object record, long offset) {
    checkRoom();
    try {
      checksum.add(record, offset);
    } catch (CodecException e) {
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
    checksum.addRejected(text.substring(0, Math.min(text.length(), BadRecord.MAX_TEXT)), offset);
  }

  private int note(long offset) {
    count++;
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
