package dev.apus.internal.protocol.coordinator;

import dev.apus.KeyEdit;
import dev.apus.internal.protocol.manifest.Build;
import dev.apus.internal.protocol.manifest.EditLog;
import dev.apus.internal.protocol.subtask.StateEdit;

/**
 * What a node asks of a running job. It is repeated until an update shows that it was met, and each
 * names the moment that it was made for, so that a late repeat has no effect.
 */
public sealed interface JobRequest {
  record Upgrade(Build to, long term) implements JobRequest {}

  record Rescale(int parallelism, int generation) implements JobRequest {}

  /** See {@link EditLog#lacks}. Only the build in charge knows the state's type. */
  record Edit(StateEdit edit, KeyEdit shown, Build from, int after) implements JobRequest {}
}
