package dev.apus.internal.protocol.log;

import dev.apus.ApusException;
import dev.apus.internal.model.log.LogPosition;
import dev.apus.internal.persistence.Journal;
import dev.apus.internal.persistence.JournalEntry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Reads what is durable of one log. Any thread may use it, and every call may block. The writer may
 * append and clean between any two calls, so their answers are not of one moment.
 */
public final class LogReader {
  private static final int PAGE_BYTES = 1 << 20;

  private static final String INFIX = "/log/";

  record StoredEntry(long sequence, LogEntry entry) {}

  final String job;
  final String name;
  private final LedgerReader journal;

  public LogReader(LedgerReader journal, String job, String name) {
    this.journal = journal;
    this.job = job;
    this.name = name;
  }

  /** The names of a job's logs that hold anything. */
  public static List<String> namesIn(Collection<String> ledgerIds, String job) {
    return ledgerIds.stream()
        .filter(id -> id.startsWith(job + INFIX))
        .map(id -> id.substring(id.lastIndexOf('/') + 1))
        .toList();
  }

  /** How many records its consumer, if it has one, has yet to be done with. */
  long unconsumed() {
    return last()
        .map(last -> Math.max(0, last.entry.endIndex() - last.entry.consumed()))
        .orElse(0L);
  }

  /** The index before which its consumer is known to be done with all. No later record is gone. */
  long consumed() {
    return last().map(last -> last.entry.consumed()).orElse(0L);
  }

  /** How many records it has ever had. */
  public long endIndex() {
    return last().map(last -> last.entry.endIndex()).orElse(0L);
  }

  /** Whether it keeps records that have been consumed. */
  public boolean hasRetention() {
    return last()
        .flatMap(last -> last.entry.config())
        .filter(config -> config.retentionMillis() > 0)
        .isPresent();
  }

  public static String ledgerIdOf(String job, String name) {
    return job + INFIX + name;
  }

  String ledgerId() {
    return ledgerIdOf(job, name);
  }

  Journal.Range range() {
    return journal.range(ledgerId());
  }

  /**
   * The first entries of an inclusive range, up to about a megabyte of them; empty only if it has
   * none.
   */
  List<StoredEntry> page(long from, long to) {
    return fetch(from, to, PAGE_BYTES);
  }

  /** The first of the entries that are retained; empty only if the log has none. */
  Optional<StoredEntry> oldest() {
    return despiteCleaning(range -> firstIn(range.first(), range.last()));
  }

  /** Empty only if the log has no entry. */
  Optional<StoredEntry> last() {
    return despiteCleaning(this::lastIn);
  }

  /** The last entry that has a summary, in a log that has entries. */
  StoredEntry lastSummarized() {
    return despiteCleaning(
            range ->
                lastIn(range)
                    .flatMap(last -> firstIn(last.entry.summaryAt(), last.sequence))
                    .filter(stored -> stored.entry.summary().isPresent()))
        .orElseThrow(() -> damaged("it lacks a summary"));
  }

  /** The first entry for which something holds that holds for all after it too. */
  Optional<StoredEntry> first(Predicate<LogEntry> holds) {
    return despiteCleaning(range -> bisect(range, holds));
  }

  private Optional<StoredEntry> bisect(Journal.Range range, Predicate<LogEntry> holds) {
    Optional<StoredEntry> found = Optional.empty();
    long low = range.first();
    long high = range.last();
    // The very first is the usual answer, so it is tried before the halving begins.
    for (long probe = low; low <= high; probe = (low + high) >>> 1) {
      Optional<StoredEntry> next = firstIn(probe, high);
      if (next.isPresent() && !holds.test(next.get().entry)) {
        low = next.get().sequence + 1;
      } else {
        found = next.isPresent() ? next : found;
        high = probe - 1;
      }
    }
    return found;
  }

  /** Whether a position is in this log, or in the part that it was restored with. */
  boolean continues(LogPosition position) {
    return last().filter(last -> last.entry.continues(position)).isPresent();
  }

  /** Whether a read failed on a database that will come back. */
  boolean isOutage(Throwable failure) {
    return journal.isOutage(failure);
  }

  public ApusException closed() {
    return new ApusException(
        "Job '%s' is closed, so its stream '%s' takes nothing. Start the job again."
            .formatted(job, name));
  }

  ApusException notRetained(String wanted) {
    String advice =
        last()
            .map(last -> Instant.ofEpochMilli(last.entry.retainedFrom()))
            .map(
                "It retains what was journaled since %s, so start from that time or later."
                    ::formatted)
            .orElse("Its job has dropped it.");
    return new ApusException(this + " does not have " + wanted + ". " + advice);
  }

  ApusException replaced() {
    return new ApusException(
        this
            + " is not the one that this reader began with, or was restored to before the reader's place. Give it that journal, or start it anew.");
  }

  @Override
  public String toString() {
    return "Stream '" + name + "' of job '" + job + "'";
  }

  /** Looks again if nothing was found in a range of which some has been dropped meanwhile. */
  private Optional<StoredEntry> despiteCleaning(
      Function<Journal.Range, Optional<StoredEntry>> search) {
    Journal.Range range;
    Optional<StoredEntry> found;
    do {
      range = range();
      found = search.apply(range);
    } while (found.isEmpty() && range().first() > range.first());
    return found;
  }

  private Optional<StoredEntry> firstIn(long from, long to) {
    return fetch(from, to, 1).stream().findFirst();
  }

  private Optional<StoredEntry> lastIn(Journal.Range range) {
    Optional<StoredEntry> found = Optional.empty();
    for (long at = range.last(); found.isEmpty() && at >= range.first(); at--) {
      found = firstIn(at, at);
    }
    return found;
  }

  /**
   * Passes over claims, and over what has been dropped meanwhile, which callers tell by the
   * indexes.
   */
  private List<StoredEntry> fetch(long from, long to, int maxBytes) {

    List<StoredEntry> page = new ArrayList<>();
    for (long next = Math.max(from, range().first());
        page.isEmpty() && next <= to;
        next = Math.max(next, range().first())) {
      for (JournalEntry entry : entriesFrom(next, to, maxBytes)) {
        next = entry.sequence() + 1;
        if (entry.kind() == JournalEntry.Kind.RECORD) {
          page.add(new StoredEntry(entry.sequence(), LogEntry.fromBytes(entry.payload())));
        }
      }
    }
    return page;
  }

  /** Some entries with no gap between them; none if the first has been dropped meanwhile. */
  private List<JournalEntry> entriesFrom(long first, long to, int maxBytes) {
    List<JournalEntry> entries;
    try {
      entries = journal.fetch(ledgerId(), first, to, maxBytes);
    } catch (RuntimeException e) {
      if (isOutage(e)) {
        throw e;
      }
      if (first < range().first()) {
        return List.of();
      }
      throw new ApusException(String.valueOf(e.getMessage()), e);
    }
    if (entries.isEmpty()
        || entries.get(entries.size() - 1).sequence() != first + entries.size() - 1) {
      throw damaged("records from " + first + " on are missing");
    }
    return entries;
  }

  private ApusException damaged(String problem) {
    return new ApusException(
        this + " is damaged: " + problem + ". Restore the journal from a backup.");
  }
}
