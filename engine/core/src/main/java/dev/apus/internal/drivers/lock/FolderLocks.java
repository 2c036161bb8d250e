package dev.apus.internal.drivers.lock;

import dev.apus.ApusException;
import dev.apus.internal.drivers.archive.JobCopies;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.persistence.EmbeddedJournal;
import dev.apus.internal.persistence.LedgerFeed;
import dev.apus.internal.persistence.MoveMark;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.Lock;

/** A state folder. Its lock keeps others out, so a job runs there alone until it is moved. */
public record FolderLocks(EmbeddedJournal journal) implements JobLocks {
  private record Locked() implements Lock {
    @Override
    public CompletionStage<ApusException> refusal() {
      return new CompletableFuture<>();
    }

    @Override
    public Optional<String> outage() {
      return Optional.empty();
    }

    @Override
    public void close() {}
  }

  @Override
  public Lock lock(String job) {
    MoveMark mark = journal.moveMark(job);
    if (Journals.explained(mark::destination).isPresent()) {
      throw new ApusException(
          "Job '%s' has been moved from this state folder to a database, and would repeat its results here. Run it there (--journal, or a Database), after moving it again if the move was broken off. Only if it never ran there, delete %s to go on here."
              .formatted(job, mark.file()));
    }
    return new Locked();
  }

  /** The mark comes first, so that no crash leaves the job able to run in both places. */
  public void move(String job, SharedJournal target) {
    MoveMark mark = journal.moveMark(job);
    String destination = target.identity();
    Optional<String> earlier = mark.destination();
    if (earlier.isPresent() && !earlier.get().equals(destination)) {
      throw new ApusException(
          "Job '%s' has been moved to another database already. Continue it there. Only if it never ran there, delete %s and move it again."
              .formatted(job, mark.file()));
    }
    mark.write(destination);
    try {
      target.add(LedgerFeed.of(journal, JobCopies.ledgersOf(job, journal)));
    } catch (JournalException e) {
      // After a lost connection, the copy may have been committed.
      if (earlier.isEmpty() && e.kind() != JournalException.Kind.UNAVAILABLE) {
        mark.remove();
      }
      throw e;
    }
  }
}
