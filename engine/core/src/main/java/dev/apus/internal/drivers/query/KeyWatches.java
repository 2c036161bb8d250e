package dev.apus.internal.drivers.query;

import dev.apus.ApusException;
import dev.apus.internal.protocol.subtask.StateQuery;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** The subscriptions to one job's keys. */
final class KeyWatches {
  private final String job;
  private final Executor callbacks;
  private final Set<KeyWatch<?>> open = new HashSet<>();
  private @Nullable ApusException ended;

  KeyWatches(String job, Executor callbacks) {
    this.job = job;
    this.callbacks = callbacks;
  }

  <R> void subscribe(KeyWatch.Polls polls, Flow.Subscriber<? super Optional<R>> subscriber) {
    KeyWatch<R> watch = new KeyWatch<>(polls, subscriber, callbacks, this::remove);
    admit(watch).ifPresentOrElse(watch::fail, watch::signal);
  }

  /** See {@link KeyWatch#complete}. */
  CompletableFuture<Void> complete() {
    return CompletableFuture.allOf(
        snapshot().stream().map(KeyWatch::complete).toArray(CompletableFuture<?>[]::new));
  }

  void fail(ApusException reason) {
    synchronized (this) {
      ended = ended == null ? reason : ended;
    }
    snapshot().forEach(watch -> watch.fail(reason));
  }

  /** Returns why not, if it does not. */
  private synchronized Optional<ApusException> admit(KeyWatch<?> watch) {
    if (ended != null) {
      return Optional.of(ended);
    }
    if (open.size() == StateQuery.MAX_WATCHES) {
      return Optional.of(
          new ApusException(
              "Job '%s' has %d watches, which is the most it can have. Cancel some, or read the changes from a sink."
                  .formatted(job, StateQuery.MAX_WATCHES)));
    }
    open.add(watch);
    return Optional.empty();
  }

  private synchronized void remove(KeyWatch<?> watch) {
    open.remove(watch);
  }

  private synchronized List<KeyWatch<?>> snapshot() {
    return List.copyOf(open);
  }
}
