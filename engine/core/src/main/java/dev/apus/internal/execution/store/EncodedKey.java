package dev.apus.internal.execution.store;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.sharding.KeyWords;
import org.jspecify.annotations.Nullable;

/** An encoded key, which may outlast its cell. See {@link KeyWords}. */
record EncodedKey(long word, byte @Nullable [] longKey) implements Comparable<EncodedKey> {
  static EncodedKey of(byte[] bytes) {
    return new EncodedKey(KeyWords.word(bytes, bytes.length), bytes);
  }

  static EncodedKey of(Cell cell) {
    return new EncodedKey(cell.word(), cell.longKey());
  }

  byte[] bytes() {
    return KeyWords.bytes(word, longKey);
  }

  @Override
  public int compareTo(EncodedKey other) {
    return KeyWords.compare(word, longKey, other.word, other.longKey);
  }
}
