package dev.apus.internal.execution.commit;

import dev.apus.codec.CodecException;
import dev.apus.connector.Mark;
import dev.apus.internal.contracts.schema.Damage;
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
public record SinkState(
    String sinkId,
    int kind,
    Mark published,
    Mark staged,
    Optional<byte[]> unpublished,
    long records) {

  /** Of what a sink staged in a commit of format 1. Since then the commit's format covers it. */
  private static final int STAGED_FORMAT = 1;

  /** Any mark of an earlier generation may be there, as may none. */
  public static SinkState atStartOf(int generation) {
    return unattributed(new Mark(generation, 0), Optional.empty());
  }

  /** What is known after one more record. */
  public SinkState after(Commit commit, int generation) {
    return commit
        .sink()
        .or(() -> commit.epoch().map(record -> ofFirstFormat(record, generation)))
        // In format 1, which has no id, nothing follows an epoch until it is published.
        .orElseGet(() -> sinkId.isEmpty() ? withoutUnpublished(published) : this);
  }

  public SinkState staging(Mark mark, byte[] bytes, long recordsInAll) {
    return new SinkState(sinkId, kind, published, mark, Optional.of(bytes), recordsInAll);
  }

  public SinkState afterPublishing() {
    return unpublished.isPresent() ? withoutUnpublished(staged) : this;
  }

  public SinkState afterAbandoning() {
    return withoutUnpublished(published);
  }

  /** A destination need have nothing under a new identity, or from a new kind of sink. */
  public SinkState under(String newId, int newKind) {
    return newId.equals(sinkId) && newKind == kind
        ? this
        : new SinkState(newId, newKind, Mark.NONE, staged, unpublished, records);
  }

  /** For the next generation, which is given all counts in one sum. */
  public SinkState inherited() {
    return new SinkState(sinkId, kind, published, staged, unpublished, 0);
  }

  /**
   * The content is empty for an epoch without records, and otherwise a version and what was staged.
   */
  private static SinkState ofFirstFormat(EpochRecord record, int generation) {
    if (record.content().length > 0 && record.content()[0] != STAGED_FORMAT) {
      throw Damage.inJournal("what a sink staged", new CodecException("its format is unknown"));
    }
    return unattributed(
        new Mark(generation, record.epoch()),
        Optional.of(record.content())
            .filter(bytes -> bytes.length > 0)
            .map(bytes -> Arrays.copyOfRange(bytes, 1, bytes.length)));
  }

  private static SinkState unattributed(Mark staged, Optional<byte[]> unpublished) {
    return new SinkState("", 0, Mark.NONE, staged, unpublished, 0);
  }

  private SinkState withoutUnpublished(Mark known) {
    return new SinkState(sinkId, kind, known, staged, Optional.empty(), records);
  }
}
