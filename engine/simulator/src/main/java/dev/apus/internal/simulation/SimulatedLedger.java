package dev.apus.internal.simulation;

import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Answers a {@link Ledger}'s commands. In an outage, or if its owner dies, a write lands late or
 * never.
 */
final class SimulatedLedger {
  private final World world;
  private final String id;
  private final boolean hasOutages;
  private final Disk.Claim claim;
  private final BooleanSupplier isAlive;
  private final Consumer<Ledger.Notice> owner;
  private int recordsRead;

  SimulatedLedger(
      Cluster cluster,
      String id,
      BooleanSupplier isAlive,
      Runnable onClaimed,
      Consumer<Ledger.Notice> owner) {
    world = cluster.world;
    hasOutages = cluster.simulation.conditions.hasDatabaseOutages();
    this.id = id;
    this.isAlive = isAlive;
    this.owner = owner;
    claim = cluster.disk.claim(id);
    write(
        () -> {
          boolean hasLanded = claim.land();
          if (hasLanded) {
            onClaimed.run();
          }
          return hasLanded;
        },
        new Ledger.Claimed(claim.sequence));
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
    answer(new Ledger.Replayed(all.subList(first, recordsRead), recordsRead == all.size()));
  }

  @SuppressWarnings("ReturnValueIgnored") // A writer that is dead hears no answer.
  private void write(BooleanSupplier write, Ledger.Notice success) {
    world.soon(
        () -> {
          if (isAlive.getAsBoolean() && !(hasOutages && world.chance(0.5) && world.crashesNow())) {
            answer(
                write.getAsBoolean()
                    ? success
                    : new Ledger.Failed(JournalFailures.fenced(id, "a write was refused")));
            return;
          }
          answer(new Ledger.Failed(JournalFailures.unavailable(id, "has no connection")));
          if (world.chance(0.7) && !world.isStill()) {
            world.at(
                world.now() + world.random.nextInt(world.pick(1, 20, 300)), write::getAsBoolean);
          }
        });
  }

  private void answer(Ledger.Notice notice) {
    world.soon(() -> owner.accept(notice));
  }
}
