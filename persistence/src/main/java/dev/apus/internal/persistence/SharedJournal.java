package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * A journal in a database, which the nodes of a cluster use at once. It may be unavailable for a
 * while, and then serves again without being opened anew.
 */
public interface SharedJournal extends Journal {
  /** Found by {@link java.util.ServiceLoader}, so that embedded users download no driver. */
  interface Provider {
    boolean accepts(String url);

    /**
     * Connects, and creates Apus's tables if they are not there. Many processes may do so at once.
     *
     * @param password asked for each new connection
     * @throws JournalException if the database cannot be used. It never shows a password
     */
    SharedJournal open(String url, Supplier<Optional<String>> password);
  }

  /**
   * One node's sign that it runs a job. Its times are the database's.
   *
   * @param age how long ago it was renewed
   */
  record Lease(String node, Instant renewedAt, Duration age) {}

  /** Tells this journal from any other, by whatever address it is reached. */
  String identity();

  void noteAlive(String cluster, String node);

  /** The nodes of a cluster that were noted within a time, by the database's clock. */
  List<String> nodesAlive(String cluster, Duration within);

  /**
   * Gives a node a lease on a job, if those that are there allow it, and then removes any that are
   * older than {@code lapse}. Nodes that ask at once take turns.
   */
  boolean takeLease(String job, String node, Duration lapse, Predicate<List<Lease>> allow);

  /** Renews a node's leases, even if they have been removed. */
  void renewLeases(Collection<String> jobs, String node);

  void releaseLease(String job, String node);

  /**
   * To be called before a job is begun from nothing.
   *
   * @throws JournalException if another journal in this database holds it, and may be the one meant
   */
  void requireNotElsewhere(String job);
}
