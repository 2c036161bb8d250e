package dev.apus.internal.execution.step;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.execution.column.ByteColumn;
import dev.apus.internal.execution.column.RecordColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** A digest of the values that one unit of work sends on, or gives its sink. */
final class OutputDigest {
  private static final class CoveredOutput {
    final RecordColumns records;
    final Digester digester;
    int rows;
    long sum;

    CoveredOutput(RecordColumns records, Digester digester) {
      this.records = records;
      this.digester = digester;
    }
  }

  private final List<CoveredOutput> parts = new ArrayList<>();

  void cover(RecordColumns records, Codec<Object> codec, boolean isOrdered) {
    boolean meetsBytes = records.values instanceof ByteColumn;
    if (parts.stream().noneMatch(part -> part.records.equals(records))) {
      parts.add(new CoveredOutput(records, new Digester(codec, meetsBytes, isOrdered)));
    }
  }

  boolean coversFully(RecordColumns records) {
    return parts.stream()
        .anyMatch(part -> part.records.equals(records) && part.digester.hasStableBytes);
  }

  /** Adds what has been emitted since, while it is in the cache. No call may be under way. */
  void catchUp() {
    for (CoveredOutput part : parts) {
      part.sum += part.records.values.sumOf(part.rows, part.records.size, part.digester);
      part.rows = part.records.size;
    }
  }

  /** Adds the rest of the records, whose rows are about to be used again. */
  void beforeForgetting() {
    catchUp();
    for (CoveredOutput part : parts) {
      part.rows = 0;
    }
  }

  /** Ends the unit. It has no digest if one of its outputs cannot be stored. */
  OptionalLong take() {
    catchUp();
    long digest = 0;
    boolean areStorable = true;
    for (CoveredOutput part : parts) {
      digest = Digester.mix(digest, part.sum);
      areStorable &= !part.digester.takeHasMetUnstorable();
      part.rows = 0;
      part.sum = 0;
    }
    return areStorable ? OptionalLong.of(digest) : OptionalLong.empty();
  }
}
