package dev.apus.internal.execution.commit;

import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.schema.Damage;
import java.util.Arrays;
import java.util.List;

/**
 * One unit of a stateful subtask's work, as much as is needed to do it again.
 *
 * @param lanes for a turn, the lane of each batch that it took
 * @param count for timers, visits and releases, at most how many. For a turn and its rest, the
 *     number of outputs after which it pauses, or 0
 * @param digest see {@link WorkDigest}
 */
public record WorkUnit(Kind kind, long clock, int[] lanes, int count, long digest) {
  public static final Codec<List<WorkUnit>> SEQUENCE = Codec.listOf(Codec.ofRecord(WorkUnit.class));

  /** Reads an epoch's sequence of work, for a subtask with so many input lanes. */
  public static List<WorkUnit> sequenceOf(byte[] bytes, int inLanes) {
    try {
      List<WorkUnit> order = SEQUENCE.fromBytes(bytes);
      if (order.isEmpty() || !order.stream().allMatch(unit -> unit.fits(inLanes))) {
        throw new CodecException("it does not fit " + inLanes + " lanes");
      }
      return order;
    } catch (CodecException e) {
      throw Damage.inJournal("the order of an epoch", e);
    }
  }

  private boolean fits(int inLanes) {
    return (kind == Kind.TURN || kind == Kind.HOLDING_TURN) == (lanes.length > 0)
        && Arrays.stream(lanes).allMatch(lane -> lane >= 0 && lane < inLanes);
  }

  /** What a unit of work can be. */
  public enum Kind {
    /** The first of a generation, in a step that wants to know. */
    GENERATION,
    TURN,
    /** Only Apus 0.1 made these. It gave all the pairs of a join's window in one firing. */
    TIMERS,
    VISITS,
    /** Timers that were due. */
    FIRINGS,
    /** More of a turn that has paused. */
    REST_OF_TURN,

    /** A turn of a look-up whose table has yet to load, in which the stream's records are held. */
    HOLDING_TURN,

    /** Records that were held. */
    RELEASES,
    /** An edit of one key's state. The count is the edit's number. */
    EDIT
  }
}
