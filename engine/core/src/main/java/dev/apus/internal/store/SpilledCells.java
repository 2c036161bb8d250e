package dev.apus.internal.store;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.persistence.SpillStore;
import dev.apus.internal.sharding.Keys;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The cells that a subtask has spilled. Their store is made when the first is. */
final class SpilledCells {
  private final Residence residence;
  private @Nullable SpillStore store;
  private @Nullable SpilledKeys keys;

  SpilledCells(Residence residence) {
    this.residence = residence;
  }

  /** Null while nothing has been spilled. */
  @Nullable SpillStore store() {
    return store;
  }

  boolean mayHold(long word) {
    return keys != null && keys.mayHold(Keys.hash(word));
  }

  /** Notes that a key is about to be spilled, by a subtask that may have so much in memory. */
  SpillStore admit(long word, long residentBytes) {
    if (store == null) {
      store = residence.spill().get();
      keys = new SpilledKeys(residentBytes);
    }
    requireNonNull(keys).add(Keys.hash(word));
    return store;
  }

  byte @Nullable [] get(Key key) {
    return requireNonNull(store).get(rowOf(key));
  }

  void put(Key key, byte[] slots) {
    requireNonNull(store).put(rowOf(key), slots);
  }

  void delete(Key key) {
    requireNonNull(store).delete(rowOf(key));
  }

  /** Gives the keys of one group from a place on, in order, for as long as they are wanted. */
  void scan(Cursor from, Predicate<Key> wantsMore) {
    if (store == null) {
      return;
    }
    store.scan(
        from.firstRow(),
        new Cursor(from.group() + 1, null).firstRow(),
        row -> {
          Key key = Key.of(Cursor.keyOf(row));
          if (residence.groupOf(key.word()) != from.group()) {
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

  private byte[] rowOf(Key key) {
    return Cursor.rowOf(residence.groupOf(key.word()), key.bytes());
  }
}
