package dev.apus.internal.execution.column;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.contracts.util.Varints;
import dev.apus.internal.execution.failure.RetryableFailure;
import dev.apus.internal.model.graph.FirstField;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.sharding.KeyWords;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of what one unit of work emitted to a keyed edge, as {@link KeyWords words}. */
public final class KeyColumn {
  public long[] words = {};

  /** Null unless one of the keys is long. */
  public byte @Nullable [][] longKeys;

  private final Edge edge;
  private final Codec<Object> codec;
  final boolean numeric;
  private final boolean isFirstWord;
  private final Loops loops;
  private final RecordMetadata causes;
  private final boolean needsUsableKeys;
  private final @Nullable RecentKeys recent;
  private boolean asksRecent;
  private boolean hasUnusable;
  private final Encoder scratch = new Encoder();

  public KeyColumn(Edge edge, Graph graph, RecordMetadata causes) {
    this.causes = causes;
    this.edge = edge;
    Function<Object, ?> keyOf = requireNonNull(edge.routing().key());
    loops = new Loops(KeyLoop.class, keyOf, this, keyOf);
    codec = requireNonNull(edge.routing().keys());
    numeric = codec.equals(Codec.LONG) || codec.equals(Codec.INT);
    isFirstWord = numeric && keyOf instanceof FirstField;
    Step receiver = edge.to().head();
    needsUsableKeys =
        (edge.carriesKeys() || receiver.options().takesTurns())
            && !graph.isRead(receiver, Step.DEAD_LETTERS);
    recent = codec.equals(Codec.STRING) ? new RecentKeys() : null;
  }

  public void fill(RecordColumns records) {
    words = words.length < records.size ? new long[records.size] : words;
    longKeys = null;
    hasUnusable = false;
    asksRecent = recent != null && recent.isWorthAsking(records.size);
    if (isFirstWord && records.values instanceof WordColumn flat) {
      takeFirstWords(flat, records.size);
    } else {
      loops.run(records, 0, records.size);
    }
    if (needsUsableKeys && hasUnusable) {
      refuseUnusable(records);
    }
  }

  /** Whether the keys are texts, of which there are few. */
  public boolean repeats() {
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
    return KeyWords.NULL;
  }

  RuntimeException failure(int cause, RuntimeException thrown) {
    String what =
        "The key for step '%s' could not be taken from %s"
            .formatted(edge.to().name(), causes.describe(cause));
    return RetryableFailure.outageOrFailure(what, thrown, "Correct the key's function.");
  }

  private void takeFirstWords(WordColumn flat, int size) {
    for (int row = 0; row < size; row++) {
      words[row] = wordOfNumber(flat.words[row * flat.layout.words], row);
    }
  }

  /**
   * The receiver would refuse the record too. But by then its key would be committed here, beyond
   * the reach of corrected code.
   */
  private void refuseUnusable(RecordColumns records) {
    for (int i = 0; i < records.size; i++) {
      if (words[i] == KeyWords.NULL) {
        throw new ApusException(
            ("Step '%s' cannot take %s (%s): %s. Correct the key's function. Once the job has been drained,"
                    + " it can also be changed to filter such records out, or to read the step's deadLetters().")
                .formatted(
                    edge.to().name(),
                    causes.describe(records.causes[i]),
                    Display.of(records.value(i)),
                    KeyWords.UNUSABLE));
      }
    }
  }

  private long recall(RecentKeys keys, String key, int index) {
    RecentKeys.CachedKey known = keys.find(key);
    if (known == null) {
      long word = encode(key, index);
      keys.add(new RecentKeys.CachedKey(key, word, longKeys == null ? null : longKeys[index]));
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
    long word = KeyWords.word(scratch.array(), scratch.size());
    if (KeyWords.isLong(word)) {
      if (scratch.size() > KeyWords.MAX_BYTES) {
        return unusable();
      }
      setLongKey(index, scratch.toByteArray());
    }
    return word;
  }
}
