package dev.apus.connector;

import dev.apus.ApusException;
import dev.apus.internal.contracts.util.FailureKind;

/** Lets a connector that calls users' code sort its exceptions as the engine does. */
public final class UserFailures {
  private UserFailures() {}

  /**
   * Returns only if the record that was being handled may be blamed for an exception.
   *
   * @param who what threw it, to begin a sentence
   * @throws UnavailableException if another system is down, or does not answer
   * @throws ApusException if another system refuses this client, or the exception is one itself
   */
  public static void throwUnlessBadRecord(String who, Exception failure) {
    if (failure instanceof ApusException fatal) {
      throw fatal;
    }
    FailureKind blame = FailureKind.of(failure, UnavailableException.class);
    if (blame == FailureKind.REFUSAL) {
      throw new ApusException(
          "%s was refused by another system: %s. Correct its settings or rights, and start the job again."
              .formatted(who, failure),
          failure);
    }
    if (blame != FailureKind.RECORD) {
      throw new UnavailableException(
          who + " is waiting for another system: " + failure + ".", failure);
    }
  }
}
