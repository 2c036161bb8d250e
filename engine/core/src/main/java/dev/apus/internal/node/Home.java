package dev.apus.internal.node;

import dev.apus.ApusException;
import dev.apus.internal.persistence.EmbeddedJournal;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.sharding.Roster;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Sees to it that a job runs in one place. Nothing may claim a job's ledgers without a hold. */
interface Home {
  /** This node's right to write a job's ledgers. */
  interface Hold extends AutoCloseable {
    /** Gives the reason, if the journal comes to refuse this node for good. */
    CompletionStage<ApusException> refusal();

    /** Why the journal cannot be reached just now. */
    Optional<String> outage();

    /** It is idempotent, and does not block. */
    @Override
    void close();
  }

  static Home of(Journal journal, Roster roster) {
    return journal instanceof SharedJournal shared
        ? new DatabaseHome(shared, roster)
        : new FolderHome((EmbeddedJournal) journal);
  }

  /**
   * May wait a few seconds, to see whether an earlier owner is alive.
   *
   * @throws ApusException if the job runs elsewhere
   */
  Hold hold(String job);

  /** Refuses a job that is new to this journal, if it is known to be in another. */
  default void checkIsNew(String job) {}

  /** To be called before the journal is closed. */
  default void close() {}
}
