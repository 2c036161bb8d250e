package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.persistence.Ledger;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.migration.LedgerAccess;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.LedgerOwner;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.sharding.EntityId;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Drives a production {@link LedgerOwner}, as its actor would. */
final class OwnerEntity extends Addressee implements LedgerOwner.Effects {
  final LedgerOwner owner;
  private @Nullable SimulatedLedger ledger;
  private long alarmAt = Long.MAX_VALUE;

  OwnerEntity(SimulatedNode node, EntityId id) {
    super(node);
    owner = LedgerOwner.of(id, node.job, this);
  }

  @Override
  void receive(ControlMessage message, Peer sender) {
    handle(() -> owner.receive(message, sender, world.now()));
  }

  @Override
  public void claim(String ledgerId) {
    ledger =
        new SimulatedLedger(
            node.cluster,
            ledgerId,
            this::isAlive,
            () -> {
              if (Manifest.jobOf(ledgerId).isPresent()) {
                node.cluster.simulation.ownership.claimedManifest(node);
              }
            },
            notice -> handle(() -> owner.receive(notice, world.now())));
  }

  @Override
  public void toLedger(Ledger.Command command) {
    requireNonNull(ledger).receive(command);
    if (world.crashesNow()) {
      world.soon(() -> node.cluster.faults.strike(this));
    }
  }

  @Override
  public void perform(Consumer<LedgerAccess> task, Consumer<Optional<FailureReport>> whenDone) {
    world.soon(
        () ->
            handle(
                () -> {
                  try {
                    task.accept(new KillableLedgers(world, node.cluster.disk));
                    whenDone.accept(Optional.empty());
                  } catch (Killed killed) {
                    node.cluster.faults.kill(node);
                  } catch (ApusException | JournalException e) {
                    whenDone.accept(Optional.of(FailureReport.of("change of generation", e)));
                  }
                }));
  }

  /** Tests restart jobs all the time, and on purpose. */
  @Override
  public void warn(String message) {}

  @Override
  public void stop() {
    super.stop();
  }

  private void handle(Runnable input) {
    node.run(
        () -> {
          if (isAlive()) {
            input.run();
          }
          if (isAlive()) {
            setAlarm(owner.work(world.now()));
          }
        });
  }

  /** Ticks only make up for lost messages, and a day of them would take seconds to simulate. */
  private void setAlarm(long time) {
    if (time < alarmAt && !world.isStill()) {
      alarmAt = time;
      world.at(time, () -> handle(() -> alarmAt = Long.MAX_VALUE));
    }
  }
}
