package dev.apus.internal.execution.commit;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.schema.Damage;
import java.util.Optional;

/**
 * One record of a subtask's ledger.
 *
 * @param floors how far each output lane is acknowledged
 * @param sink where the stage's sink stands; absent if that is as before, or it has none
 */
public record Commit(
    long[] floors,
    Totals totals,
    Optional<Checkpoint> checkpoint,
    Optional<EpochRecord> epoch,
    Optional<SinkState> sink) {
  private static final int FORMAT = 2;
  private static final Codec<Commit> CODEC = Codec.ofRecord(Commit.class);

  private static final Codec<FirstFormat> FIRST_CODEC = Codec.ofRecord(FirstFormat.class);

  /** In format 1 a sink has a ledger of its own, and keeps what it staged in the epoch's record. */
  record FirstFormat(
      long[] floors, Totals totals, Optional<Checkpoint> checkpoint, Optional<EpochRecord> epoch) {}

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
    if (bytes.length == 0 || bytes[0] != 1) {
      return Versioned.read(FORMAT, CODEC, bytes);
    }
    FirstFormat old = Versioned.read(1, FIRST_CODEC, bytes);
    return new Commit(old.floors, old.totals, old.checkpoint, old.epoch, Optional.empty());
  }
}
