package dev.apus.internal.subtask;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.Schema;
import dev.apus.connector.Mark;
import dev.apus.internal.commit.Commit;
import dev.apus.internal.commit.SinkLog;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a sink's subtask knows of the system that it writes to, and what it does if that differs.
 */
final class Destination {
  private static final Logger LOG = LoggerFactory.getLogger(Destination.class);

  private final Assignment assignment;
  private final int generation;
  private SinkLog log;

  /** What the ledger had. It stands until a writer has accepted the destination. */
  private @Nullable SinkLog recovered;

  /** Whether the last epoch is from before a reset, so that the user has accepted its fate. */
  private boolean isReset;

  Destination(Assignment assignment) {
    this.assignment = assignment;
    generation = assignment.plan().generation();
    log = SinkLog.atStartOf(generation);
  }

  SinkLog log() {
    return log;
  }

  /** What the next record is to hold. */
  SinkLog logToStore() {
    return recovered == null ? log : recovered;
  }

  void recover(Commit commit) {
    log = log.after(commit, generation);
  }

  /** Is called once the ledger has been read. */
  void resume(Codec<?> stagedCodec) {
    recovered = log;
    String writtenAs = log.sinkId().isEmpty() ? assignment.jobId() : log.sinkId();
    isReset = log.unpublished().isPresent() && !writtenAs.equals(assignment.sinkId());
    log =
        log.under(assignment.sinkId(), Arrays.hashCode(Schema.CODEC.toBytes(stagedCodec.schema())));
  }

  void staged(long epoch, byte[] bytes, long recordsInAll) {
    log = log.staging(new Mark(generation, epoch), bytes, recordsInAll);
  }

  void published() {
    log = log.afterPublishing();
    isReset = false;
    recovered = null;
  }

  void checkMark(Mark found, String place) {
    if (found.isAfter(log.staged())) {
      disagree(
          ("According to %s, it has published %s, which its journal knows nothing of."
                  + " Either the journal is an older copy, or a copy of it has been run too.")
              .formatted(place, found));
    } else if (log.published().isAfter(found)) {
      disagree(
          ("It has published %s, but %s names %s."
                  + " Either this is another destination, or it has lost what it was sent.")
              .formatted(log.published(), place, found));
    }
  }

  void disagree(String finding) {
    String job = assignment.plan().graph().name();
    String sink = assignment.stage().sink().orElseThrow().name();
    String message =
        "Subtask %d of sink '%s' in job '%s' does not agree with its destination. %s"
            .formatted(assignment.subtask(), sink, job, finding);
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
