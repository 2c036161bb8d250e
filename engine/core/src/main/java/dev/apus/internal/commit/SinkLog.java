package dev.apus.internal.commit;

import dev.apus.codec.CodecException;
import dev.apus.connector.Mark;
import dev.apus.internal.schema.Damage;
import java.util.Arrays;
import java.util.Optional;

/**
 * What a ledger knows of a sink's destination: its mark is no earlier than {@code published}, and
 * no later than {@code staged}.
 *
 * @param sinkId the identity under which those marks were written, or empty if it is not known
 * @param kind tells kinds of sink apart by what they stage, since each has marks of its own
 * @param unpublished what the writer staged for that last mark, unless it is known to be published
 * @param records the subtask's count of the sink's records, which a Swift map's cut lags behind
 */
public record SinkLog(
    String sinkId,
    int kind,
    Mark published,
    Mark staged,
    Optional<byte[]> unpublished,
    long records) {

  /** Of what a sink staged in a commit of format 1. Since then the commit's format covers it. */
  private static final int STAGED_FORMAT = 1;

  /** Any mark of an earlier generation may be there, as may none. */
  public static SinkLog atStartOf(int generation) {
    return unattributed(new Mark(generation, 0), Optional.empty());
  }

  /** What is known after one more record. */
  public SinkLog after(Commit commit, int generation) {
    return commit
        .sink()
        .or(() -> commit.log().map(log -> ofFirstFormat(log, generation)))
        // In format 1, which has no id, nothing follows an epoch until it is published.
        .orElseGet(() -> sinkId.isEmpty() ? withoutUnpublished(published) : this);
  }

  public SinkLog staging(Mark mark, byte[] bytes, long recordsInAll) {
    return new SinkLog(sinkId, kind, published, mark, Optional.of(bytes), recordsInAll);
  }

  public SinkLog afterPublishing() {
    return unpublished.isPresent() ? withoutUnpublished(staged) : this;
  }

  /** A destination need have nothing under a new identity, or from a new kind of sink. */
  public SinkLog under(String newId, int newKind) {
    return newId.equals(sinkId) && newKind == kind
        ? this
        : new SinkLog(newId, newKind, Mark.NONE, staged, unpublished, records);
  }

  /** For the next generation, which is given all counts in one sum. */
  public SinkLog inherited() {
    return new SinkLog(sinkId, kind, published, staged, unpublished, 0);
  }

  /** The log is empty for an epoch without records, and otherwise a version and what was staged. */
  private static SinkLog ofFirstFormat(EpochLog log, int generation) {
    if (log.content().length > 0 && log.content()[0] != STAGED_FORMAT) {
      throw Damage.inJournal("what a sink staged", new CodecException("its format is unknown"));
    }
    return unattributed(
        new Mark(generation, log.epoch()),
        Optional.of(log.content())
            .filter(bytes -> bytes.length > 0)
            .map(bytes -> Arrays.copyOfRange(bytes, 1, bytes.length)));
  }

  private static SinkLog unattributed(Mark staged, Optional<byte[]> unpublished) {
    return new SinkLog("", 0, Mark.NONE, staged, unpublished, 0);
  }

  private SinkLog withoutUnpublished(Mark known) {
    return new SinkLog(sinkId, kind, known, staged, Optional.empty(), records);
  }
}
