package dev.apus.internal.store;

import dev.apus.internal.persistence.SpillStore;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.Keys;
import java.util.function.Supplier;

/**
 * Where a subtask's cells live.
 *
 * @param first the first of the key groups that it owns
 * @param end the group after its last
 * @param spill makes the store for the rest, when that is first needed
 */
public record Residence(
    KeyGroups groups, int first, int end, Budget budget, Supplier<SpillStore> spill) {
  public static Residence of(
      KeyGroups groups, int subtask, int parallelism, Budget budget, Supplier<SpillStore> spill) {
    return new Residence(
        groups,
        groups.firstOf(subtask, parallelism),
        groups.firstOf(subtask + 1, parallelism),
        budget,
        spill);
  }

  int groupOf(long word) {
    return groups.groupOf(Keys.hash(word));
  }
}
