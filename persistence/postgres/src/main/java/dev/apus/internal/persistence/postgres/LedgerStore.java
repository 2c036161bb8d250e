package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.JournalEntry;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes ledgers, and remembers how far. So it can tell when the database has gone back in time, as
 * by a failover to a replica that was behind, which nothing in the database shows.
 */
final class LedgerStore {
  private final NodeConnections connections;

  /** The last entry that this process stored, for each ledger that it has not erased. */
  private final Map<String, Long> acknowledged = new ConcurrentHashMap<>();

  LedgerStore(NodeConnections connections) {
    this.connections = connections;
  }

  CompletionStage<?> append(String id, JournalEntry entry) {
    return connections.submit(
        connection -> {
          EntryStatements.insert(connection, id, entry);
          if (entry.kind() == JournalEntry.Kind.ERASURE) {
            acknowledged.remove(id);
          } else {
            acknowledged.merge(id, entry.sequence(), Math::max);
          }
          return entry;
        });
  }

  /** Every writer asks this before it claims a ledger. */
  CompletionStage<Long> highest(String id) {
    long least = acknowledged.getOrDefault(id, 0L);
    return connections.submit(
        connection -> {
          long highest = EntryStatements.range(connection, id).last();
          if (highest < least) {
            throw new JournalException(
                JournalException.Kind.DAMAGED,
                "%s is damaged: it ends at %s, though %s was committed. The database has gone back in time, as by a restore or a failover to a replica that was behind. Bring its latest state back, or start a new engine to go on from this one, which can repeat results."
                    .formatted(JournalFailures.ledger(id), highest, least));
          }
          return highest;
        });
  }
}
