package dev.apus.internal.step;

import dev.apus.codec.Codec;
import dev.apus.internal.schema.Digester;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.OptionalLong;

/** A digest of the values that one unit of work sends on, or gives its sink. */
final class OutputDigest {
  private static final class Part {
    final Digester digester;
    int rows;
    long sum;

    Part(Digester digester) {
      this.digester = digester;
    }
  }

  private final Map<Records, Part> parts = new LinkedHashMap<>();

  void cover(Records records, Codec<Object> codec) {
    parts.put(records, new Part(new Digester(codec, records.values instanceof ByteColumn)));
  }

  /** Adds what has been emitted since, while it is in the cache. No call may be under way. */
  void catchUp() {
    parts.forEach(
        (records, part) -> {
          part.sum += records.values.sumOf(part.rows, records.size, part.digester);
          part.rows = records.size;
        });
  }

  /** Adds the rest of the records, whose rows are about to be used again. */
  void beforeForgetting() {
    catchUp();
    for (Part part : parts.values()) {
      part.sum = Digester.mix(part.sum, part.rows);
      part.rows = 0;
    }
  }

  /** Ends the unit. It has no digest if one of its outputs cannot be stored. */
  OptionalLong take() {
    catchUp();
    long digest = 0;
    boolean areStorable = true;
    for (Part part : parts.values()) {
      digest = Digester.mix(digest, part.sum);
      areStorable &= !part.digester.takeHasMetUnstorable();
      part.rows = 0;
      part.sum = 0;
    }
    return areStorable ? OptionalLong.of(digest) : OptionalLong.empty();
  }
}
