package dev.apus.internal.protocol.ownership;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.coordinator.SubtaskDown;
import dev.apus.internal.sharding.Address;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The place of a subtask in its shard. It starts an incarnation when the coordinator says so, and
 * otherwise says that none is running, and why.
 */
public final class SubtaskSlot {
  /** The world as a slot sees it. */
  public interface Effects {
    /** Starts an incarnation, whose end is told to {@link #ended}. */
    void start(SubtaskCommand.Start command, Peer coordinator);

    /** For the running incarnation's {@link SubtaskSession}. It may be lost. */
    void forward(ControlMessage message, Peer sender);

    /** Stops the slot's entity, with its incarnation. */
    void stop();
  }

  private final LocalJob job;
  private final Effects effects;
  private @Nullable Address running;
  private @Nullable Peer coordinator;
  private Optional<FailureReport> failure = Optional.empty();

  /** Tells one time that no incarnation runs from all others, so an old command starts none. */
  private long nonce;

  public SubtaskSlot(LocalJob job, Effects effects) {
    this.job = job;
    this.effects = effects;
    nonce = job.node.random().getAsLong();
  }

  /** Null if no incarnation is. */
  public @Nullable Address running() {
    return running;
  }

  public void receive(ControlMessage message, Peer sender) {
    if (!(message instanceof ControlMessage.ToSubtask envelope)) {
      effects.forward(message, sender);
      return;
    }
    coordinator = sender;
    SubtaskCommand command = envelope.command();
    if (command instanceof SubtaskCommand.Stop) {
      effects.stop();
    } else if (running != null) {
      effects.forward(message, sender);
    } else if (!(command instanceof SubtaskCommand.Start start)) {
      reportDown(command.to());
    } else if (start.nonce() == nonce && start.manifest().deployment().isOf(job.build)) {
      running = start.to();
      failure = Optional.empty();
      effects.start(start, sender);
    }
  }

  /** Notes why the incarnation is about to end. */
  public void failed(FailureReport cause) {
    failure = Optional.of(job.node.isShared() ? cause.onSharedJournal() : cause);
  }

  public void ended() {
    Address address = requireNonNull(running);
    running = null;
    nonce++;
    reportDown(address);
  }

  /** The slot's entity has stopped. */
  public void stopped() {
    if (running != null) {
      requireNonNull(coordinator).tell(new ControlMessage.Moved(running));
    }
  }

  private void reportDown(Address address) {
    // What fails on a node that has given the job up is no failure of the job.
    if (job.isHosted()) {
      requireNonNull(coordinator)
          .tell(new ControlMessage.Down(new SubtaskDown(address, nonce, failure)));
    }
  }
}
