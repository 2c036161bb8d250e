package dev.apus.internal.simulation;

import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Answers a {@link Ledger}'s commands. If its owner dies, a write lands late, or is lost. */
final class SimulatedLedger {
  private final World world;
  private final String id;
  private final Disk.Claim claim;
  private final BooleanSupplier isAlive;
  private final Consumer<Ledger.Notice> owner;
  private int recordsRead;

  SimulatedLedger(
      World world, Disk disk, String id, BooleanSupplier isAlive, Consumer<Ledger.Notice> owner) {
    this.world = world;
    this.id = id;
    this.isAlive = isAlive;
    this.owner = owner;
    claim = disk.claim(id);
    write(claim::land, new Ledger.Claimed(claim.sequence));
  }

  void receive(Ledger.Command command) {
    if (command instanceof Ledger.Append append) {
      BooleanSupplier write = claim.append(append.payload(), append.keepFrom());
      write(write, new Ledger.Appended(claim.last()));
      return;
    }
    List<LedgerRecord> all = claim.records();
    int first = recordsRead;
    recordsRead = Math.min(all.size(), first + 1 + world.random.nextInt(50));
    answer(new Ledger.Page(all.subList(first, recordsRead), recordsRead == all.size()));
  }

  @SuppressWarnings("ReturnValueIgnored") // A writer that is dead hears no answer.
  private void write(BooleanSupplier write, Ledger.Notice success) {
    world.soon(
        () -> {
          if (isAlive.getAsBoolean()) {
            answer(
                write.getAsBoolean()
                    ? success
                    : new Ledger.Failed(JournalFailures.fenced(id, "a write was refused")));
          } else if (world.chance(0.7) && !world.isStill()) {
            world.at(
                world.now() + world.random.nextInt(world.pick(1, 20, 300)), write::getAsBoolean);
          }
        });
  }

  private void answer(Ledger.Notice notice) {
    world.soon(() -> owner.accept(notice));
  }
}
