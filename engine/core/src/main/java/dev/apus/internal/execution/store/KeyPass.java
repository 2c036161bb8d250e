package dev.apus.internal.execution.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Goes over all the keys of a subtask, resident or spilled, by group and then by key. */
record KeyPass(StoreResources resources, CellTable table, SpilledCells spilled) {
  private static final int KEYS_PER_SCAN = 16_384;

  /** Returns the place of the key at which it was told to stop, or null at the end. */
  @Nullable KeyCursor run(KeyCursor from, Predicate<EncodedKey> goOn) {
    KeyCursor at = from.group() < resources.first() ? new KeyCursor(resources.first(), null) : from;
    while (at.group() < resources.end()) {
      List<EncodedKey> keys = keysAfter(at);
      for (EncodedKey key : keys) {
        if (!goOn.test(key)) {
          return new KeyCursor(at.group(), key.bytes());
        }
      }
      at =
          keys.size() < KEYS_PER_SCAN
              ? new KeyCursor(at.group() + 1, null)
              : new KeyCursor(at.group(), keys.get(keys.size() - 1).bytes());
    }
    return null;
  }

  /** The next keys of one group, in order. */
  private List<EncodedKey> keysAfter(KeyCursor at) {
    List<EncodedKey> keys = new ArrayList<>();
    table.cellsOf(at.group()).forEach(cell -> keys.add(EncodedKey.of(cell)));
    if (at.key() != null) {
      EncodedKey last = EncodedKey.of(at.key());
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
