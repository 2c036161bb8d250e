package dev.apus.internal.store;

import dev.apus.internal.sharding.Keys;
import dev.apus.internal.state.Cell;
import org.jspecify.annotations.Nullable;

/** An encoded key, which may outlast its cell. See {@link Keys}. */
@SuppressWarnings("ArrayRecordComponent")
record Key(long word, byte @Nullable [] longKey) implements Comparable<Key> {
  static Key of(byte[] bytes) {
    return new Key(Keys.word(bytes, bytes.length), bytes);
  }

  static Key of(Cell cell) {
    return new Key(cell.word(), cell.longKey());
  }

  byte[] bytes() {
    return Keys.bytes(word, longKey);
  }

  @Override
  public int compareTo(Key other) {
    return Keys.compare(word, longKey, other.word, other.longKey);
  }
}
