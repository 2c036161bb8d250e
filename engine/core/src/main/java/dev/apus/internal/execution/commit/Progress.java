package dev.apus.internal.execution.commit;

import dev.apus.internal.sharding.Watermark;
import java.util.List;

/**
 * How far a subtask has come. What is listed by lane or port is empty at the start of a generation.
 *
 * @param units how many units of work it has done
 * @param clock its last clock reading
 * @param marks the last batch taken from each input lane
 */
public record Progress(
    long units,
    long clock,
    long[] marks,
    List<Watermark> lanes,
    Watermark watermark,
    List<Watermark> ports,
    VisitProgress visits) {
  public static final Progress NONE = inherited(0, Long.MIN_VALUE, VisitProgress.NONE);

  /** The progress with which a subtask begins a generation. */
  public static Progress inherited(long clock, long watermark, VisitProgress visits) {
    return new Progress(
        0, clock, new long[0], List.of(), new Watermark(watermark, false), List.of(), visits);
  }
}
