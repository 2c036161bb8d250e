package dev.apus.internal.drivers.node;

import dev.apus.Affected;
import dev.apus.ApusException;
import dev.apus.Backup;
import dev.apus.KeyEdit;
import dev.apus.Replay;
import dev.apus.Settings;
import dev.apus.StepStatus;
import dev.apus.StepWrites;
import dev.apus.codec.Codec;
import dev.apus.internal.drivers.archive.JobCopies;
import dev.apus.internal.drivers.archive.JournalView;
import dev.apus.internal.drivers.archive.PastStates;
import dev.apus.internal.drivers.backup.BackupWriter;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.drivers.lock.FolderLocks;
import dev.apus.internal.drivers.log.StoredLogs;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.persistence.EmbeddedJournal;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.protocol.log.LogReader;
import dev.apus.internal.protocol.log.ReplaySource;
import dev.apus.internal.protocol.manifest.EditLog;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.manifest.StoredStep;
import dev.apus.internal.protocol.migration.AffectedAccount;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** What is behind a {@code JournalReader}. */
public final class StoredJobs implements JournalView {
  private record Writes(
      String step, StepStatus.Kind kind, long epochs, long writes, long bytes, long unacknowledged)
      implements StepWrites {}

  private final Journal journal;

  private final long memoryBytes;
  private final Runnable onClose;

  private StoredJobs(Journal journal, Settings settings, Runnable onClose) {
    this.journal = journal;
    this.onClose = onClose;
    // Running jobs may be using their whole budget, and text is larger than what it shows.
    memoryBytes = settings.stateMemory() / 4;
  }

  /** A view of an engine's journal, which only the engine closes. */
  static StoredJobs within(Journal journal, Settings settings) {
    return new StoredJobs(journal, settings, () -> {});
  }

  public static StoredJobs open(Path folder) {
    String[] content = folder.toFile().list();
    if (content == null || content.length == 0) {
      throw new ApusException(
          "There is no journal in " + folder + ". Give the state folder of a job.");
    }
    return of(Journals.in(folder));
  }

  /** Closing the result closes the journal. */
  public static StoredJobs of(Journal journal) {
    return new StoredJobs(journal, Settings.defaults(), journal::close);
  }

  static SortedSet<String> namesIn(Journal journal) {
    return Journals.explained(journal::ledgerIds).stream()
        .flatMap(id -> Manifest.jobOf(id).stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Moves a folder's drained job, with its history and its logs, to a journal that lacks it. */
  public void moveTo(SharedJournal target, String job) {
    checkHolds(job);
    if (manifestOf(job).status() == Manifest.Status.RUNNING) {
      throw new ApusException(
          "Job '%s' is not drained. Start it, stop it cleanly, and move it then.".formatted(job));
    }
    if (namesIn(target).contains(job)) {
      throw new ApusException(
          "The database holds a job '%s' already. Continue that one, or use another database."
              .formatted(job));
    }
    try {
      target.requireNotElsewhere(job);
      new FolderLocks((EmbeddedJournal) journal).move(job, target);
    } catch (JournalException e) {
      throw Journals.explain(e);
    }
  }

  public SortedSet<String> names() {
    return namesIn(journal);
  }

  public List<StepWrites> writes(String job) {
    checkHolds(job);
    JobLayout layout = manifestOf(job).layout();
    return layout.steps().stream()
        .map(step -> JournalView.persistently(() -> writesOf(step, layout.ledgerIds(job, step))))
        .toList();
  }

  public Duration retention(String job) {
    checkHolds(job);
    return Duration.ofMillis(manifestOf(job).history().retentionMillis());
  }

  public Map<String, String> pins(String job) {
    checkHolds(job);
    return Map.copyOf(manifestOf(job).pins());
  }

  public List<KeyEdit> edits(String job) {
    checkHolds(job);
    return manifestOf(job).edits().entries().stream()
        .filter(EditLog.Entry::isCommitted)
        .map(EditLog.Entry::shown)
        .toList();
  }

  public Backup backUp(String job, Path folder) {
    checkHolds(job);
    return new BackupWriter(journal, job, folder).write();
  }

  public List<Affected> affected(String job) {
    checkHolds(job);
    return AffectedAccount.of(job, JobCopies.ledgersOf(job, journal), journal::read);
  }

  void checkHasSink(String job, String sink) {
    checkHolds(job);
    List<String> sinks = manifestOf(job).sinks();
    if (!sinks.contains(sink)) {
      throw new ApusException("Job '%s' has no sink '%s'. It has %s.".formatted(job, sink, sinks));
    }
  }

  public <T> Replay<T, ?> replay(String job, String stream, Codec<T> codec) {
    checkHolds(job);
    Map<String, String> storedNames = manifestOf(job).storedLogNames();
    List<String> streams =
        LogReader.namesIn(journal.ledgerIds(), job).stream()
            .map(ledger -> StoredLogs.nameOf(ledger, storedNames))
            .toList();
    if (!streams.contains(stream)) {
      throw new ApusException(
          "Job '%s' has journaled no stream '%s'. It has %s. Run it with a retention (--retain, or DataStream.journaled) first."
              .formatted(job, stream, streams));
    }
    return new ReplaySource<>(
        Journals.logOf(journal, job, storedNames.getOrDefault(stream, stream)),
        codec,
        null,
        /* following= */ false);
  }

  public void verify() {
    for (String id : journal.ledgerIds()) {
      JournalView.persistently(
          () -> {
            journal.read(id, record -> {});
            return id;
          });
    }
  }

  public PastStates states(String job) {
    checkHolds(job);
    return new PastStates(this, job, memoryBytes, System::currentTimeMillis);
  }

  @Override
  public void read(String id, Consumer<LedgerRecord> each) {
    journal.read(id, each);
  }

  @Override
  public SpillStore newSpillStore() {
    return journal.newSpillStore();
  }

  public void close() {
    onClose.run();
  }

  private void checkHolds(String job) {
    if (!names().contains(job)) {
      throw new ApusException("The journal has no job '" + job + "'. It holds " + names() + ".");
    }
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
    StepStatus.Kind kind = StepStatus.Kind.valueOf(step.kind().name());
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
      commit.epoch().ifPresent(log -> made = Arrays.stream(log.made()).sum());
    }
  }
}
