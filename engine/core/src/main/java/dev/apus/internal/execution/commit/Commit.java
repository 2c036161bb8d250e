package dev.apus.internal.execution.commit;

import dev.apus.Affected;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.schema.Damage;
import java.util.List;
import java.util.Optional;

/**
 * One record of a subtask's ledger.
 *
 * @param floors how far each output lane is acknowledged
 * @param sink where the stage's sink stands; absent if that is as before, or it has none. In format
 *     1 a sink has a ledger of its own, and keeps what it staged in the epoch's record
 * @param affected what a replay by changed code has met since the last record
 */
public record Commit(
    long[] floors,
    Totals totals,
    Optional<Checkpoint> checkpoint,
    Optional<EpochRecord> epoch,
    Optional<SinkState> sink,
    List<Affected> affected) {
  private static final int FORMAT = 3;
  private static final Codec<Commit> CODEC = Codec.ofRecord(Commit.class);

  /** What the ledger had been given before this record, in all generations. */
  public record Totals(long epochs, long writes, long bytes) {
    public static final Totals NONE = new Totals(0, 0, 0);

    public Totals plus(Totals other) {
      return new Totals(epochs + other.epochs, writes + other.writes, bytes + other.bytes);
    }
  }

  /** The totals once this record, of the given size, is written. */
  public Totals totalsAfter(int bytes) {
    return totals.plus(new Totals(epoch.isPresent() ? 1 : 0, 1, bytes));
  }

  /** Refuses a record whose lists by lane do not fit its subtask. A generation's first has none. */
  public void checkLanes(int in, int out) {
    boolean fits =
        (floors.length == out || (floors.length == 0 && epoch.isEmpty()))
            && epoch.stream().allMatch(record -> record.made().length == out)
            && checkpoint.stream().allMatch(cut -> cut.fits(in, out));
    if (!fits) {
      throw Damage.inJournal(
          "a record",
          new CodecException("it is not for " + in + " lanes in and " + out + " lanes out"));
    }
  }

  public byte[] toBytes() {
    int expected =
        checkpoint.map(c -> c.changes().cells().length).orElse(0)
            + epoch.map(l -> l.content().length).orElse(0)
            + sink.flatMap(SinkState::unpublished).map(staged -> staged.length).orElse(0);
    return Versioned.write(FORMAT, CODEC, this, expected);
  }

  public static Commit fromBytes(byte[] bytes) {
    // Format 2 lacks the last field, and format 1 two. A zero byte leaves each empty.
    return Versioned.read(
        FORMAT,
        CODEC,
        switch (bytes.length == 0 ? FORMAT : bytes[0]) {
          case 1 -> Versioned.extended(bytes, FORMAT, new byte[2]);
          case 2 -> Versioned.extended(bytes, FORMAT, new byte[1]);
          default -> bytes;
        });
  }
}
