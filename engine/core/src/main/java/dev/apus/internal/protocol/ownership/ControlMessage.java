package dev.apus.internal.protocol.ownership;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.protocol.coordinator.JobRequest;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.coordinator.SubtaskDown;
import dev.apus.internal.protocol.log.LogRequest;
import dev.apus.internal.protocol.log.LogResponse;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import dev.apus.internal.sharding.Address;
import java.util.List;

/** What a job's coordinator, subtasks, logs and nodes tell each other. Any may be lost. */
public sealed interface ControlMessage {
  /** Keeps a coordinator running, and says which phase a node wants the job in, and what else. */
  record Ping(Directive.Phase wanted, List<JobRequest> requests) implements ControlMessage {}

  /**
   * A coordinator's claim is 0 until it has one, and greater than that of any before it.
   *
   * @param lastWrite the number of its last durable write, which puts its updates in order
   */
  record Update(long claim, long lastWrite, JobUpdate update) implements ControlMessage {}

  record ToSubtask(SubtaskCommand command) implements ControlMessage {}

  /** Asks a coordinator to show, by a write from now on, that this cluster still owns the job. */
  record ConfirmOwnership(long token) implements ControlMessage {}

  record OwnershipConfirmed(long token) implements ControlMessage {}

  record Report(SubtaskReport report) implements ControlMessage {}

  /** A subtask has been in one piece of work for too long. Its next report ends that. */
  record Stalled(Address subtask, String message) implements ControlMessage {}

  /** A subtask is waiting in a call, and so sends no reports. */
  record Waiting(Address subtask, String reason) implements ControlMessage {}

  /** A subtask has replaced its sink's writer, which had failed. */
  record Recovered(Address subtask, String reason) implements ControlMessage {}

  record Down(SubtaskDown down) implements ControlMessage {}

  /** A subtask's slot has stopped, most likely since its shard is moving. */
  record Moved(Address subtask) implements ControlMessage {}

  record ToLog(LogRequest request) implements ControlMessage {}

  record FromLog(LogResponse response) implements ControlMessage {}

  /** The log cannot be written, by this server or by another. */
  record LogFailed(FailureReport failure) implements ControlMessage {}
}
