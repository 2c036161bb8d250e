package dev.apus.internal.commit;

import dev.apus.codec.Codec;
import dev.apus.connector.Mark;
import java.util.Arrays;
import java.util.Optional;

/**
 * What a sink's ledger keeps of an epoch, and so knows of the destination: its mark is no earlier
 * than {@code published}, and no later than {@code staged}.
 *
 * @param sinkId the identity under which those marks were written, or empty if it is not known
 * @param kind tells kinds of sink apart by what they stage, since each has marks of its own
 * @param unpublished what the writer staged for that last mark, unless it is known to be published
 */
public record SinkLog(
    String sinkId, int kind, Mark published, Mark staged, Optional<byte[]> unpublished) {
  private static final int FORMAT = 2;
  private static final Codec<SinkLog> CODEC = Codec.ofRecord(SinkLog.class);

  /** Any mark of an earlier generation may be there, as may none. */
  public static SinkLog atStartOf(int generation) {
    return new SinkLog("", 0, Mark.NONE, new Mark(generation, 0), Optional.empty());
  }

  /** Format 1 is empty for an epoch without records, and otherwise has only what was staged. */
  public static SinkLog of(EpochLog log, int generation) {
    byte[] bytes = log.content();
    if (bytes.length > 0 && bytes[0] != 1) {
      return Versioned.read(FORMAT, CODEC, bytes);
    }
    return new SinkLog(
        "",
        0,
        Mark.NONE,
        new Mark(generation, log.epoch()),
        bytes.length == 0
            ? Optional.empty()
            : Optional.of(Arrays.copyOfRange(bytes, 1, bytes.length)));
  }

  /**
   * What is known after one more record. Nothing follows an epoch's record until the epoch is
   * published, so even a record without a log says that much.
   */
  public SinkLog after(Commit commit, int generation) {
    return commit
        .log()
        .map(log -> of(log, generation))
        .orElseGet(() -> sinkId.isEmpty() ? withoutUnpublished(published) : afterPublishing());
  }

  public SinkLog staging(Mark mark, byte[] bytes) {
    return new SinkLog(sinkId, kind, published, mark, Optional.of(bytes));
  }

  public SinkLog afterPublishing() {
    return unpublished.isPresent() ? withoutUnpublished(staged) : this;
  }

  /** A destination need have nothing under a new identity, or from a new kind of sink. */
  public SinkLog under(String newId, int newKind) {
    return newId.equals(sinkId) && newKind == kind
        ? this
        : new SinkLog(newId, newKind, Mark.NONE, staged, unpublished);
  }

  public byte[] toBytes() {
    return Versioned.write(FORMAT, CODEC, this, unpublished.map(bytes -> bytes.length).orElse(0));
  }

  private SinkLog withoutUnpublished(Mark known) {
    return new SinkLog(sinkId, kind, known, staged, Optional.empty());
  }
}
