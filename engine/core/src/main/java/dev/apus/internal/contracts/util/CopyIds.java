package dev.apus.internal.contracts.util;

/**
 * The job ids of restored copies. A job and its copy put different records in the same places of
 * their ledgers, so the ids that a copy makes from such places also hold its job id.
 */
public final class CopyIds {
  /** Other job ids are the low half of a random UUID, whose first digit is from 8 to b. */
  private static final String FIRST_DIGIT = "c";

  private CopyIds() {}

  public static String from(String newJobId) {
    return FIRST_DIGIT + newJobId.substring(1);
  }

  /** What a job puts before a place in a record's id. */
  public static String scopeOf(String jobId) {
    return jobId.startsWith(FIRST_DIGIT) ? jobId + "." : "";
  }
}
