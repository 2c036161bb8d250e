package dev.apus.internal.persistence.failure;

import org.jspecify.annotations.Nullable;

/** A failure with a sentence for the user: cause and fix. */
public final class JournalException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public enum Kind {
    /** Another process or engine holds the state folder. */
    IN_USE,
    /** What is stored cannot be trusted, or is in a newer format. Trying again does not help. */
    DAMAGED,
    /** A later writer has taken the ledger over. */
    FENCED,
    /** There is no room to write. Nothing that was acknowledged is lost. */
    DISK_FULL,
    /** A right, a setting or a table is wrong, and stays so until somebody corrects it. */
    REFUSED,
    /** A spill store has failed. A new one may work, but waiting does not mend it. */
    SPILL_LOST,
    /** Anything else. A write that fails this way may or may not have been stored. */
    UNAVAILABLE
  }

  private final Kind kind;

  public JournalException(Kind kind, String message) {
    this(kind, message, null);
  }

  public JournalException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}
