package dev.apus.internal.protocol.coordinator;

import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.SubtaskReport;
import dev.apus.internal.sharding.Address;

/** What the coordinator sends to the place of a subtask, whether or not one is running there. */
public sealed interface SubtaskCommand {
  Address to();

  /**
   * Answered with a {@link SubtaskReport}, or with {@link SubtaskDown} if no subtask is running.
   */
  record Direct(Address to, Directive directive) implements SubtaskCommand {}

  /** Obeyed only if it answers the place's latest {@link SubtaskDown}. */
  record Start(Address to, long nonce, Manifest manifest, Directive directive)
      implements SubtaskCommand {}

  record Stop(Address to) implements SubtaskCommand {}
}
