package dev.apus.internal.protocol.subtask;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.connector.Mark;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.SinkState;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a sink's subtask knows of the system that it writes to, and what it does if that differs.
 */
final class SinkDestination {
  private static final Logger LOG = LoggerFactory.getLogger(SinkDestination.class);

  private final SubtaskSpec spec;
  private final int generation;
  private SinkState state;

  /** What the ledger had. It stands until a writer has accepted the destination. */
  private @Nullable SinkState recovered;

  /** Whether the last epoch is from before a reset, so that the user has accepted its fate. */
  private boolean isReset;

  SinkDestination(SubtaskSpec spec) {
    this.spec = spec;
    generation = spec.plan().generation();
    state = SinkState.atStartOf(generation);
  }

  SinkState state() {
    return state;
  }

  /** What the next record is to hold. */
  SinkState stateToStore() {
    return recovered == null ? state : recovered;
  }

  void recover(Commit commit) {
    state = state.after(commit, generation);
  }

  /** Is called once the ledger has been read. */
  void resume(Codec<?> stagedCodec) {
    recovered = state;
    String writtenAs = state.sinkId().isEmpty() ? spec.jobId() : state.sinkId();
    isReset = state.unpublished().isPresent() && !writtenAs.equals(spec.sinkId());
    state = state.under(spec.sinkId(), Arrays.hashCode(Schema.CODEC.toBytes(stagedCodec.schema())));
    if (spec.isSinkMuted()) {
      // The destination has moved on since, and the mirror's rebuild covers that epoch too.
      state = state.afterAbandoning();
    }
  }

  void staged(long epoch, byte[] bytes, long recordsInAll) {
    state = state.staging(new Mark(generation, epoch), bytes, recordsInAll);
  }

  void published() {
    state = state.afterPublishing();
    isReset = false;
    recovered = null;
  }

  void checkMark(Mark found, String place) {
    if (found.isAfter(state.staged())) {
      disagree(
          ("According to %s, it has published %s, which its journal knows nothing of."
                  + " Either the journal is an older copy, or a copy of it has been run too.")
              .formatted(place, found));
    } else if (state.published().isAfter(found)) {
      disagree(
          ("It has published %s, but %s names %s."
                  + " Either this is another destination, or it has lost what it was sent.")
              .formatted(state.published(), place, found));
    }
  }

  void disagree(String finding) {
    String job = spec.plan().graph().name();
    String sink = spec.stage().sink().orElseThrow().name();
    String message =
        "Subtask %d of sink '%s' in job '%s' does not agree with its destination. %s"
            .formatted(spec.subtask(), sink, job, finding);
    if (!isReset) {
      throw new ApusException(
          ("%s Put back the journal or the destination that belongs with the other. To go on with these two,"
                  + " though results may then be missing or repeated, call Engine.resetSink(\"%s\", \"%s\")"
                  + " once, or use the command reset-sink.")
              .formatted(message, job, sink));
    }
    LOG.warn("{} It goes on, since it was reset.", message);
  }
}
