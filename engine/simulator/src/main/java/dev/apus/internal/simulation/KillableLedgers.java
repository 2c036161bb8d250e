package dev.apus.internal.simulation;

import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.migration.LedgerAccess;
import java.util.function.Consumer;

/** The journal for a change of generation, whose process may be killed before any step. */
record KillableLedgers(World world, Disk disk) implements LedgerAccess {
  @Override
  public void read(String id, Consumer<LedgerRecord> each) {
    claim(id).records().forEach(each);
  }

  @Override
  public LedgerWriter create(String id) {
    Disk.Claim own = claim(id);
    check(own.records().isEmpty(), id, "is new, but has records");
    return new LedgerWriter() {
      @Override
      public void append(byte[] payload) {
        survive();
        check(own.append(payload, 0).getAsBoolean(), id, "refused a write");
      }

      @Override
      public void finish(byte[] payload) {
        append(payload);
      }
    };
  }

  @Override
  public void erase(String id) {
    claim(id).erase();
  }

  @Override
  public SpillStore newSpillStore() {
    return new MemorySpill();
  }

  private Disk.Claim claim(String id) {
    survive();
    Disk.Claim own = disk.claim(id);
    check(own.land(), id, "refused a claim");
    return own;
  }

  private static void check(boolean holds, String id, String otherwise) {
    if (!holds) {
      throw new AssertionError("Ledger " + id + " " + otherwise);
    }
  }

  private void survive() {
    if (world.crashesNow()) {
      throw new Killed();
    }
  }
}
