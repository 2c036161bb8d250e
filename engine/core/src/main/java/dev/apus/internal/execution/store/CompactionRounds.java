package dev.apus.internal.execution.store;

import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.schema.Damage;
import java.util.Arrays;

/**
 * Follows the {@link Compactor}'s sweeps through a ledger, to tell which records the state needs.
 */
public final class CompactionRounds {
  /** For each range, the record in which its last complete rewriting began. */
  private final long[] rewrittenFrom;

  private long keepFrom;
  private long currentBegunAt;

  public CompactionRounds(StoreResources resources) {
    rewrittenFrom = new long[resources.end() - resources.first() + 1];
  }

  /** Takes in where a sweep was written. Sweeps come in the order in which they were made. */
  public void written(StateDelta.Sweep sweep, long sequence) {
    if (sweep.firstRange() < 0
        || sweep.completed() < 0
        || sweep.completed() > ranges() - sweep.firstRange()) {
      throw Damage.inJournal(
          "record " + sequence,
          new CodecException(sweep + " is beyond the subtask's " + ranges() + " ranges"));
    }
    for (int i = 0; i < sweep.completed(); i++) {
      rewrittenFrom[sweep.firstRange() + i] = i == 0 && sweep.resumed() ? currentBegunAt : sequence;
    }
    if (sweep.completed() > 0 || !sweep.resumed()) {
      currentBegunAt = sequence;
    }
    keepFrom = Arrays.stream(rewrittenFrom).min().orElseThrow();
  }

  /** The first record that the state needs, or 0 until a whole round has been seen. */
  public long keepFrom() {
    return keepFrom;
  }

  /** The key groups, and one more for the operator state. */
  int ranges() {
    return rewrittenFrom.length;
  }
}
