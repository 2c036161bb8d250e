package dev.apus.internal.execution.store;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.sharding.KeyWords;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The cells that a subtask has spilled. Their store is made when the first is. */
final class SpilledCells {
  private final StoreResources resources;
  private @Nullable SpillStore store;
  private @Nullable SpilledKeys keys;

  SpilledCells(StoreResources resources) {
    this.resources = resources;
  }

  /** Null while nothing has been spilled. */
  @Nullable SpillStore store() {
    return store;
  }

  boolean mayHold(long word) {
    return keys != null && keys.mayHold(KeyWords.hash(word));
  }

  /** Notes that a key is about to be spilled, by a subtask that may have so much in memory. */
  SpillStore admit(long word, long residentBytes) {
    if (store == null) {
      store = resources.spill().get();
      keys = new SpilledKeys(residentBytes);
    }
    requireNonNull(keys).add(KeyWords.hash(word));
    return store;
  }

  byte @Nullable [] get(EncodedKey key) {
    return requireNonNull(store).get(rowOf(key));
  }

  void put(EncodedKey key, byte[] slots) {
    requireNonNull(store).put(rowOf(key), slots);
  }

  void delete(EncodedKey key) {
    requireNonNull(store).delete(rowOf(key));
  }

  /** Gives the keys of one group from a place on, in order, for as long as they are wanted. */
  void scan(KeyCursor from, Predicate<EncodedKey> wantsMore) {
    if (store == null) {
      return;
    }
    store.scan(
        from.firstRow(),
        new KeyCursor(from.group() + 1, null).firstRow(),
        row -> {
          EncodedKey key = EncodedKey.of(KeyCursor.keyOf(row));
          if (resources.groupOf(key.word()) != from.group()) {
            throw SpillDamage.of("a key is in another group", null);
          }
          return wantsMore.test(key);
        });
  }

  void close() {
    if (store != null) {
      store.close();
    }
  }

  private byte[] rowOf(EncodedKey key) {
    return KeyCursor.rowOf(resources.groupOf(key.word()), key.bytes());
  }
}
