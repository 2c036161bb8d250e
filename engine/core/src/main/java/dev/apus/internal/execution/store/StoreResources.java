package dev.apus.internal.execution.store;

import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.sharding.KeyWords;
import java.util.function.Supplier;

/**
 * Where a subtask's cells live.
 *
 * @param first the first of the key groups that it owns
 * @param end the group after its last
 * @param spill makes the store for the rest, when that is first needed
 */
public record StoreResources(
    KeyGroups groups, int first, int end, MemoryBudget budget, Supplier<SpillStore> spill) {
  public static StoreResources of(
      KeyGroups groups,
      int subtask,
      int parallelism,
      MemoryBudget budget,
      Supplier<SpillStore> spill) {
    return new StoreResources(
        groups,
        groups.firstOf(subtask, parallelism),
        groups.firstOf(subtask + 1, parallelism),
        budget,
        spill);
  }

  int groupOf(long word) {
    return groups.groupOf(KeyWords.hash(word));
  }

  /** For the few cells of a moment, which may be of any group and are never spilled. */
  public static StoreResources unbounded(KeyGroups groups) {
    return of(
        groups,
        0,
        1,
        new MemoryBudget(Long.MAX_VALUE),
        () -> {
          throw new IllegalStateException("An unbounded store does not spill");
        });
  }
}
