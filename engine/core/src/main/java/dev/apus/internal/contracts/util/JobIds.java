package dev.apus.internal.contracts.util;

import java.util.HexFormat;
import java.util.List;

/**
 * The ids of jobs. A job and its restored copy put different records in the same places of their
 * ledgers, so the ids that a copy makes from such places also hold its job id.
 */
public final class JobIds {
  /** That of a copy. Any other id begins with a digit from 8 to b. */
  private static final String FIRST_DIGIT = "c";

  private JobIds() {}

  public static String of(long random) {
    return HexFormat.of().toHexDigits(Long.MIN_VALUE | random >>> 2);
  }

  public static String ofCopy(long random) {
    return FIRST_DIGIT + of(random).substring(1);
  }

  /**
   * What a job puts before a place in a record's id. A restored job uses its places a second time,
   * so work since a restore names that, and work that is only replayed keeps its ids.
   *
   * @param clock the reading of the unit of work
   */
  public static String scopeOf(String jobId, List<Long> restoredAt, long clock) {
    return restoredAt.stream()
        .filter(time -> time <= clock)
        .reduce((earlier, later) -> later)
        .map(time -> "r" + Long.toString(time, Character.MAX_RADIX) + ".")
        .orElse(jobId.startsWith(FIRST_DIGIT) ? jobId + "." : "");
  }
}
