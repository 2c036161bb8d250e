package dev.apus.internal.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Goes over all the keys of a subtask, resident or spilled, by group and then by key. */
record KeyPass(Residence residence, CellTable table, SpilledCells spilled) {
  private static final int KEYS_PER_SCAN = 16_384;

  /** Returns the place of the key at which it was told to stop, or null at the end. */
  @Nullable Cursor run(Cursor from, Predicate<Key> goOn) {
    Cursor at = from.group() < residence.first() ? new Cursor(residence.first(), null) : from;
    while (at.group() < residence.end()) {
      List<Key> keys = keysAfter(at);
      for (Key key : keys) {
        if (!goOn.test(key)) {
          return new Cursor(at.group(), key.bytes());
        }
      }
      at =
          keys.size() < KEYS_PER_SCAN
              ? new Cursor(at.group() + 1, null)
              : new Cursor(at.group(), keys.get(keys.size() - 1).bytes());
    }
    return null;
  }

  /** The next keys of one group, in order. */
  private List<Key> keysAfter(Cursor at) {
    List<Key> keys = new ArrayList<>();
    table.cellsOf(at.group()).forEach(cell -> keys.add(Key.of(cell)));
    if (at.key() != null) {
      Key last = Key.of(at.key());
      keys.removeIf(key -> key.compareTo(last) <= 0);
    }
    int limit = keys.size() + KEYS_PER_SCAN;
    spilled.scan(
        at,
        key -> {
          if (table.get(key.word(), key.longKey()) == null) {
            keys.add(key);
          }
          return keys.size() < limit;
        });
    Collections.sort(keys);
    return keys.subList(0, Math.min(keys.size(), KEYS_PER_SCAN));
  }
}
