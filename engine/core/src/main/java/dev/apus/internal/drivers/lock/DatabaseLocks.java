package dev.apus.internal.drivers.lock;

import dev.apus.ApusException;
import dev.apus.internal.drivers.concurrent.Daemons;
import dev.apus.internal.drivers.concurrent.Futures;
import dev.apus.internal.drivers.journal.Journals;
import dev.apus.internal.persistence.SharedJournal;
import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.sharding.Member;
import dev.apus.internal.sharding.Membership;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A database, in which each node keeps a lease on the jobs that it runs. Leases only turn strays
 * away. What keeps a job correct when one has lapsed wrongly is the journal's fence.
 */
final class DatabaseLocks implements JobLocks {
  private static final Logger LOG = LoggerFactory.getLogger(DatabaseLocks.class);
  private static final long RENEWAL_MILLIS = 1000;
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);
  private static final Duration RELEASE_PATIENCE = Duration.ofSeconds(2);

  private final SharedJournal journal;
  private final Membership membership;
  private final String self;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("apus-leases"));
  private final Set<Leased> holds = ConcurrentHashMap.newKeySet();

  /** The jobs for which the database has a lease of this node's. */
  private final Set<String> leased = new HashSet<>();

  private volatile Optional<String> outage = Optional.empty();

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with its timer.
  DatabaseLocks(SharedJournal journal, Membership membership) {
    this.journal = journal;
    this.membership = membership;
    self = nameOf(membership.self());
    timer.scheduleWithFixedDelay(
        this::renew, RENEWAL_MILLIS, RENEWAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public Lock lock(String job) {
    LeaseCheck contest = new LeaseCheck();
    Leased lock = new Leased(job);
    long start = System.nanoTime();
    while (!Journals.explained(() -> take(lock, contest, start))) {
      Optional<String> owner = contest.liveOwner();
      if (owner.isPresent()) {
        throw new ApusException(
            "Job '%s' is running already, on node %s, which is not in one cluster with this one. Stop it first, give both the same seeds, or give this job another name."
                .formatted(job, owner.get()));
      }
      if (Thread.currentThread().isInterrupted()) {
        throw new ApusException("The thread was interrupted while it waited for the job.");
      }
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
    }
    return lock;
  }

  @Override
  public void checkIsNew(String job) {
    try {
      journal.requireNotElsewhere(job);
    } catch (JournalException e) {
      throw Journals.explain(e);
    }
  }

  /** A lease that cannot be released in time lapses. */
  @Override
  public void close() {
    holds.clear();
    Futures.endsWithin(CompletableFuture.runAsync(this::releaseUnheld, timer), RELEASE_PATIENCE);
    timer.shutdownNow();
  }

  private synchronized boolean take(Leased lock, LeaseCheck contest, long startNanos) {
    Duration watched = Duration.ofNanos(System.nanoTime() - startNanos);
    boolean isTaken =
        journal.takeLease(
            lock.job, self, LeaseCheck.LAPSE, leases -> contest.allows(leases, peers(), watched));
    if (isTaken) {
      leased.add(lock.job);
      holds.add(lock);
      outage = Optional.empty();
    }
    return isTaken;
  }

  private void renew() {
    try {
      renewHeld();
      outage = Optional.empty();
    } catch (JournalException e) {
      if (e.kind() == JournalException.Kind.UNAVAILABLE) {
        outage = Optional.ofNullable(e.getMessage());
      } else {
        holds.forEach(lock -> lock.refusal.complete(Journals.explain(e)));
      }
    }
  }

  private synchronized void renewHeld() {
    Set<String> jobs = heldJobs();
    if (!jobs.isEmpty()) {
      journal.renewLeases(jobs, self);
    }
  }

  private synchronized void releaseUnheld() {
    for (String job : List.copyOf(leased)) {
      if (!heldJobs().contains(job)) {
        leased.remove(job);
        try {
          journal.releaseLease(job, self);
        } catch (JournalException e) {
          LOG.debug("The lease on job '{}' is left to lapse", job, e);
        }
      }
    }
  }

  private Set<String> heldJobs() {
    return holds.stream().map(lock -> lock.job).collect(Collectors.toSet());
  }

  private Set<String> peers() {
    return membership.known().stream().map(DatabaseLocks::nameOf).collect(Collectors.toSet());
  }

  /** An address alone may be that of a node's predecessor, or of one in another container. */
  private static String nameOf(Member node) {
    return node.address() + "#" + Long.toHexString(node.uid());
  }

  private final class Leased implements Lock {
    final String job;
    final CompletableFuture<ApusException> refusal = new CompletableFuture<>();

    Leased(String job) {
      this.job = job;
    }

    @Override
    public CompletionStage<ApusException> refusal() {
      return refusal;
    }

    @Override
    public Optional<String> outage() {
      return holds.contains(this) ? outage : Optional.empty();
    }

    @Override
    public void close() {
      try {
        if (holds.remove(this)) {
          timer.execute(DatabaseLocks.this::releaseUnheld);
        }
      } catch (RejectedExecutionException e) {
        LOG.debug("The lease on job '{}' has ended with its engine", job, e);
      }
    }
  }
}
