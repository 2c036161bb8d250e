package dev.apus.internal.step;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.graph.Graph;
import dev.apus.internal.graph.Step;
import dev.apus.internal.plan.Edge;
import dev.apus.internal.schema.Varints;
import dev.apus.internal.sharding.Keys;
import dev.apus.internal.text.Shown;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of what one unit of work emitted to a keyed edge, as {@link Keys words}. */
final class KeyColumn {
  long[] words = {};

  /** Null unless one of the keys is long. */
  byte @Nullable [][] longKeys;

  private final Edge edge;
  private final Codec<Object> codec;
  final boolean numeric;
  private final Loops loops;
  private final Causes causes;
  private final boolean needsUsableKeys;
  private final @Nullable RecentKeys recent;
  private boolean asksRecent;
  private boolean hasUnusable;
  private final Encoder scratch = new Encoder();

  KeyColumn(Edge edge, Graph graph, Causes causes) {
    this.causes = causes;
    this.edge = edge;
    Function<Object, ?> keyOf = requireNonNull(edge.routing().key());
    loops = new Loops(KeyLoop.class, keyOf, this, keyOf);
    codec = requireNonNull(edge.routing().keys());
    numeric = codec.equals(Codec.LONG) || codec.equals(Codec.INT);
    Step receiver = edge.to().head();
    needsUsableKeys =
        (edge.carriesKeys() || receiver.options().takesTurns())
            && !graph.isRead(receiver, Step.DEAD_LETTERS);
    recent = codec.equals(Codec.STRING) ? new RecentKeys() : null;
  }

  void fill(Records records) {
    words = words.length < records.size ? new long[records.size] : words;
    longKeys = null;
    hasUnusable = false;
    asksRecent = recent != null && recent.isWorthAsking(records.size);
    loops.run(records, 0, records.size);
    if (needsUsableKeys && hasUnusable) {
      refuseUnusable(records);
    }
  }

  /** Whether the keys are texts, of which there are few. */
  boolean repeats() {
    return recent != null && recent.areFound();
  }

  long wordOf(@Nullable Object key, int index) {
    if (key == null) {
      return unusable();
    }
    return asksRecent ? recall(requireNonNull(recent), (String) key, index) : encode(key, index);
  }

  /** What {@link Encoder#writeLong} writes, without going through memory. */
  long wordOfNumber(long number, int index) {
    long unsigned = number << 1 ^ number >> 63;
    int size = Varints.size(unsigned);
    return size < Long.BYTES
        ? Long.reverseBytes(Varints.bytes(unsigned, size)) | size
        : encode(number, index);
  }

  long unusable() {
    hasUnusable = true;
    return Keys.NULL;
  }

  RuntimeException failure(int cause, RuntimeException thrown) {
    String what =
        "The key for step '%s' could not be taken from %s"
            .formatted(edge.to().name(), causes.describe(cause));
    return Setback.outageOrFailure(what, thrown, "Correct the key's function.");
  }

  /**
   * The receiver would refuse the record too. But by then its key would be committed here, beyond
   * the reach of corrected code.
   */
  private void refuseUnusable(Records records) {
    for (int i = 0; i < records.size; i++) {
      if (words[i] == Keys.NULL) {
        throw new ApusException(
            ("Step '%s' cannot take %s (%s): %s. Correct the key's function. Once the job has been drained,"
                    + " it can also be changed to filter such records out, or to read the step's deadLetters().")
                .formatted(
                    edge.to().name(),
                    causes.describe(records.causes[i]),
                    Shown.of(records.value(i)),
                    Caller.UNUSABLE_KEY));
      }
    }
  }

  private long recall(RecentKeys keys, String key, int index) {
    RecentKeys.Entry known = keys.find(key);
    if (known == null) {
      long word = encode(key, index);
      keys.add(new RecentKeys.Entry(key, word, longKeys == null ? null : longKeys[index]));
      return word;
    }
    if (known.longKey() != null) {
      setLongKey(index, known.longKey());
    }
    return known.word();
  }

  private void setLongKey(int index, byte[] key) {
    if (longKeys == null) {
      longKeys = new byte[words.length][];
    }
    longKeys[index] = key;
  }

  private long encode(Object key, int index) {
    scratch.reset();
    try {
      codec.encode(key, scratch);
    } catch (CodecException unencodable) {
      return unusable();
    }
    long word = Keys.word(scratch.array(), scratch.size());
    if (Keys.isLong(word)) {
      if (scratch.size() > Keys.MAX_BYTES) {
        return unusable();
      }
      setLongKey(index, scratch.toByteArray());
    }
    return word;
  }
}
