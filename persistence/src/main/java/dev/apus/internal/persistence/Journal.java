package dev.apus.internal.persistence;

import com.typesafe.config.Config;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.spill.SpillStore;
import java.util.List;
import java.util.SortedSet;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Which Pekko journal plugin ledgers use, plus what can be asked of it without actors.
 *
 * <p>The plugin's events are {@link JournalEntry} values. It must apply a {@link Fence} to each
 * ledger, and delete the entries below an entry's {@code keepFrom} some time after that entry is
 * durable.
 */
public interface Journal extends AutoCloseable {
  /** The plugin's path in {@link #config()}. */
  String pluginId();

  /** To be merged into the actor system's configuration. */
  Config config();

  /** The ledgers that hold records. Erased ones, and those with only claims, are not listed. */
  SortedSet<String> ledgerIds();

  /**
   * Sequence numbers from the first to the last, of which there are none if the first is greater.
   */
  record Range(long first, long last) {}

  /** The entries of a ledger that are durable and kept. */
  Range range(String ledgerId);

  /**
   * Reads the first entries of an inclusive range, oldest first, without blocking the caller.
   * Pekko's replay cannot be used for this, as nothing slows it down.
   *
   * @param maxBytes the size at which to stop; the entry that crosses it is included
   * @return what is stored, since the caller looks for gaps; or a {@code FENCED} failure if a later
   *     {@code keepFrom} has released {@code from}
   */
  CompletionStage<List<JournalEntry>> fetch(String ledgerId, long from, long to, int maxBytes);

  /**
   * Streams the records from the latest {@code keepFrom}, oldest first, without claiming the
   * ledger.
   *
   * @throws JournalException {@code DAMAGED} on a bad checksum or a gap, or {@code FENCED} if a
   *     running ledger releases records before they are reached
   */
  default void read(String ledgerId, Consumer<LedgerRecord> each) {
    for (LedgerCursor cursor = new LedgerCursor(ledgerId, range(ledgerId)); !cursor.isDone(); ) {
      LedgerRecord.among(cursor.nextPage(this)).forEach(each);
    }
  }

  /**
   * Reads the ledgers whose ids have a prefix, as they are now, while their writers go on. What
   * they release meanwhile takes up room until the reading is over.
   */
  <T> T withSnapshot(String prefix, Function<JournalSnapshot, T> reading);

  /**
   * Adds ledgers with their sequence numbers. A database takes all of them or none. A folder takes
   * them in order, so a crash may leave only the first.
   *
   * @throws JournalException if one of their ids has ever been used here
   */
  void add(LedgerFeed ledgers);

  /** An empty store on this machine. It is closed with the journal at the latest. */
  SpillStore newSpillStore();

  /** Says what a failure of the plugin, or of {@link #fetch}, means for a ledger. */
  default JournalException explain(String ledgerId, Throwable failure) {
    return JournalFailures.explain(JournalFailures.ledger(ledgerId), failure);
  }

  /** To be called once nothing writes to it. Idempotent. */
  @Override
  void close();
}
