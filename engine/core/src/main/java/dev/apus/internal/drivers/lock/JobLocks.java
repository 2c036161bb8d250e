package dev.apus.internal.drivers.lock;

import dev.apus.ApusException;
import dev.apus.internal.persistence.EmbeddedJournal;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.sharding.Membership;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Sees to it that a job runs in one place. Nothing may claim a job's ledgers without a lock. */
public interface JobLocks {
  /** This node's right to write a job's ledgers. */
  interface Lock extends AutoCloseable {
    /** Gives the reason, if the journal comes to refuse this node for good. */
    CompletionStage<ApusException> refusal();

    /** Why the journal cannot be reached just now. */
    Optional<String> outage();

    /** It is idempotent, and does not block. */
    @Override
    void close();
  }

  static JobLocks of(Journal journal, Membership membership) {
    return journal instanceof SharedJournal shared
        ? new DatabaseLocks(shared, membership)
        : new FolderLocks((EmbeddedJournal) journal);
  }

  /**
   * May wait a few seconds, to see whether an earlier owner is alive.
   *
   * @throws ApusException if the job runs elsewhere
   */
  Lock lock(String job);

  /** Refuses a job that is new to this journal, if it is known to be in another. */
  default void checkIsNew(String job) {}

  /** To be called before the journal is closed. */
  default void close() {}
}
