package dev.apus.internal.commit;

import dev.apus.codec.Codec;
import java.util.List;

/**
 * One unit of a stateful subtask's work, as much as is needed to do it again.
 *
 * @param lanes for a turn, the lane of each batch that it took
 * @param count for timers and visits, at most how many
 * @param digest of the output's counts and keys
 */
public record Move(Kind kind, long clock, int[] lanes, int count, long digest) {
  public static final Codec<List<Move>> ORDER = Codec.listOf(Codec.ofRecord(Move.class));

  /** What a unit of work can be. */
  public enum Kind {
    /** The first of a generation, in a step that wants to know. */
    GENERATION,
    TURN,
    TIMERS,
    VISITS
  }
}
