package dev.apus.internal.simulation;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.protocol.ownership.SubtaskSlot;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Drives a production {@link SubtaskSlot}, as its actor would. */
final class SlotEntity extends Addressee implements SubtaskSlot.Effects {
  final KeyShard keys;
  private final SubtaskSlot slot;
  private @Nullable Incarnation running;

  /** One that was given up for dead, and goes on for a while. */
  private @Nullable Incarnation zombie;

  SlotEntity(SimulatedNode node) {
    super(node);
    slot = new SubtaskSlot(node.job, this);
    keys = new KeyShard(world);
  }

  Optional<Incarnation> running() {
    return Optional.ofNullable(running);
  }

  /** Whom a message on a lane reaches. */
  Optional<Incarnation> recipient() {
    return Optional.ofNullable(zombie != null && world.chance(0.5) ? zombie : running);
  }

  /** Tells the coordinator that the incarnation has ended, though it has not. */
  void abandon(Incarnation victim) {
    if (zombie == null && victim.equals(running)) {
      zombie = victim;
      ended(victim, Optional.empty());
      world.at(
          world.now() + world.random.nextInt(500),
          () -> {
            victim.crash();
            zombie = null;
          });
    }
  }

  void ended(Incarnation incarnation, Optional<FailureReport> failure) {
    if (incarnation.equals(running)) {
      running = null;
      failure.ifPresent(slot::failed);
      slot.ended();
    }
  }

  @Override
  void receive(ControlMessage message, Peer sender) {
    slot.receive(message, sender);
  }

  @Override
  public void start(SubtaskCommand.Start command, Peer coordinator) {
    running = new Incarnation(this, command, coordinator);
  }

  @Override
  public void forward(ControlMessage message, Peer sender) {
    if (running != null) {
      running.receive(message, sender);
    }
  }

  @Override
  public void stop() {
    running().ifPresent(Incarnation::stop);
    slot.stopped();
    super.stop();
  }
}
