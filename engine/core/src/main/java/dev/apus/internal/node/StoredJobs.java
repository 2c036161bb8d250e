package dev.apus.internal.node;

import dev.apus.ApusException;
import dev.apus.JournalReader;
import dev.apus.StepWrites;
import dev.apus.internal.commit.Commit;
import dev.apus.internal.job.Layout;
import dev.apus.internal.job.Manifest;
import dev.apus.internal.job.StoredStep;
import dev.apus.persistence.EmbeddedJournal;
import dev.apus.persistence.Journal;
import dev.apus.persistence.JournalException;
import dev.apus.persistence.LedgerRecord;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What is behind a {@link JournalReader}. */
public final class StoredJobs {
  private record Writes(
      String step, String kind, long epochs, long writes, long bytes, long unacknowledged)
      implements StepWrites {}

  private final EmbeddedJournal journal;

  private StoredJobs(EmbeddedJournal journal) {
    this.journal = journal;
  }

  public static StoredJobs open(Path folder) {
    String[] content = folder.toFile().list();
    if (content == null || content.length == 0) {
      throw new ApusException(
          "There is no journal in " + folder + ". Give the state folder of a job.");
    }
    return new StoredJobs(explained(() -> EmbeddedJournal.open(folder)));
  }

  static SortedSet<String> namesIn(Journal journal) {
    return journal.ledgerIds().stream()
        .flatMap(id -> Manifest.jobOf(id).stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Gives a failure of the journal the type that users are promised. */
  static <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (JournalException e) {
      throw new ApusException(String.valueOf(e.getMessage()), e);
    }
  }

  public SortedSet<String> names() {
    return namesIn(journal);
  }

  public List<StepWrites> writes(String job) {
    if (!names().contains(job)) {
      throw new ApusException("The journal has no job '" + job + "'. It holds " + names() + ".");
    }
    return explained(
        () -> {
          List<byte[]> manifests = new ArrayList<>();
          journal.read(Manifest.ledgerIdOf(job), record -> manifests.add(record.payload()));
          Layout layout = Manifest.fromBytes(manifests.get(manifests.size() - 1)).layout();
          return layout.steps().stream()
              .map(step -> writesOf(step, layout.ledgerIds(job, step)))
              .toList();
        });
  }

  public void close() {
    journal.close();
  }

  private StepWrites writesOf(StoredStep step, List<String> ledgers) {
    Commit.Totals totals = Commit.Totals.NONE;
    long unacknowledged = 0;
    for (String ledger : ledgers) {
      LedgerEnd end = new LedgerEnd();
      journal.read(ledger, end);
      totals = totals.plus(end.totals);
      unacknowledged += Math.max(0, end.made - end.acknowledged);
    }
    String kind =
        switch (step.kind()) {
          case SOURCE -> "swift-source";
          case SWIFT_MAP -> "swift-map";
          case TRANSFORM -> "transform";
          case SINK -> "sink";
        };
    return new Writes(
        step.name(), kind, totals.epochs(), totals.writes(), totals.bytes(), unacknowledged);
  }

  /** Where one ledger stands after the records that it has been given. */
  private static final class LedgerEnd implements Consumer<LedgerRecord> {
    Commit.Totals totals = Commit.Totals.NONE;
    long made;
    long acknowledged;

    @Override
    public void accept(LedgerRecord record) {
      Commit commit = Commit.fromBytes(record.payload());
      totals = commit.totalsAfter(record.payload().length);
      acknowledged = Arrays.stream(commit.floors()).sum();
      commit.log().ifPresent(log -> made = Arrays.stream(log.made()).sum());
    }
  }
}
