package dev.apus.internal.drivers.archive;

import dev.apus.internal.execution.commit.Checkpoint;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.store.CompactionRounds;
import dev.apus.internal.execution.store.StoreResources;
import dev.apus.internal.persistence.LedgerRecord;
import java.util.Optional;

/**
 * Finds from when on a ledger's records give a whole state: from always if none was ever deleted,
 * and otherwise once they hold a full round of cleaning.
 */
final class HistoryCoverage {
  private static final long NEVER = Long.MAX_VALUE;

  private final CompactionRounds rounds;
  private boolean begun;
  private long wholeFrom = Long.MIN_VALUE;

  HistoryCoverage(StoreResources resources) {
    rounds = new CompactionRounds(resources);
  }

  /** What a generation inherits is there from its start, whatever clock it carries. */
  static long timeOf(Checkpoint checkpoint) {
    return checkpoint.epoch() == 0 ? Long.MIN_VALUE : checkpoint.progress().clock();
  }

  /** Takes in the next record, and returns its checkpoint. */
  Optional<Checkpoint> add(LedgerRecord record) {
    Commit commit = Commit.fromBytes(record.payload());
    if (!begun && !isFirstEver(commit)) {
      wholeFrom = NEVER;
    }
    begun = true;
    commit.checkpoint().ifPresent(checkpoint -> add(checkpoint, record.sequence()));
    return commit.checkpoint();
  }

  long wholeFrom() {
    return wholeFrom;
  }

  /** The first record that the latest state needs. */
  long presentFrom() {
    return rounds.keepFrom();
  }

  private void add(Checkpoint checkpoint, long sequence) {
    checkpoint.changes().sweep().ifPresent(sweep -> rounds.written(sweep, sequence));
    if (wholeFrom == NEVER && rounds.keepFrom() > 0) {
      wholeFrom = timeOf(checkpoint);
    }
  }

  /** Cleaning takes all that a migration wrote or none of it. */
  private static boolean isFirstEver(Commit commit) {
    return commit.totals().writes() == 0
        || commit.checkpoint().filter(checkpoint -> checkpoint.epoch() == 0).isPresent();
  }
}
