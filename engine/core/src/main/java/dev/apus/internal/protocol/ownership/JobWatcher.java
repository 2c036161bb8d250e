package dev.apus.internal.protocol.ownership;

import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.subtask.Directive;
import java.time.Duration;
import java.util.Optional;

/**
 * A node's side of its job's coordinator: it repeats the phase that it wants, and takes updates.
 */
public final class JobWatcher {
  /** How often {@link #ping} is to be called. */
  public static final Duration TICK = Duration.ofMillis(250);

  private final Peer coordinator;
  private Directive.Phase wanted = Directive.Phase.RUN;
  private long latestClaim;

  public JobWatcher(Peer coordinator) {
    this.coordinator = coordinator;
  }

  public void ping() {
    coordinator.tell(new ControlMessage.Ping(wanted));
  }

  /** A phase only gives way to a later one. */
  public void want(Directive.Phase phase) {
    if (phase.compareTo(wanted) > 0) {
      wanted = phase;
      ping();
    }
  }

  /** Empty if the update is from a coordinator that has been replaced. */
  public Optional<JobUpdate> receive(ControlMessage message) {
    if (message instanceof ControlMessage.Update update
        && (update.claim() == 0 || update.claim() >= latestClaim)) {
      latestClaim = Math.max(latestClaim, update.claim());
      return Optional.of(update.update());
    }
    return Optional.empty();
  }
}
