package dev.apus.internal.drivers.query;

import dev.apus.ApusException;
import dev.apus.internal.protocol.subtask.StateQuery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes a job's queries to its subtasks, again and again until they are answered, and so from one
 * generation to the next. One timer serves them all, and runs only while some are open.
 */
final class QueryRetrier {
  private static final Duration RETRY = Duration.ofMillis(200);

  /** A watch is mostly open because nothing has changed, so it is repeated less often. */
  private static final int RETRIES_PER_WATCH = 5;

  private static final int MAX_OPEN = 100_000;

  private static final StateQuery.Version NO_STATE = new StateQuery.Version(0, 0, new byte[0]);

  private final QueryLine line;
  final KeyOwners owners;
  private final Map<Long, Unanswered> open = new ConcurrentHashMap<>();

  /** From a random start, since a subtask hears many nodes. */
  private final AtomicLong ids = new AtomicLong(ThreadLocalRandom.current().nextLong());

  private final AtomicBoolean timerIsSet = new AtomicBoolean();
  private volatile @Nullable ApusException ended;

  QueryRetrier(Function<LongFunction<@Nullable StateQuery>, QueryLine> lines, KeyOwners owners) {
    this.owners = owners;
    line = lines.apply(this::queryOf);
  }

  CompletableFuture<StateQuery.Page> askOwnerOf(String step, byte[] key, StateQuery query) {
    return ask(step, owners.groups().groupOf(key), query);
  }

  /** Cancelling the result withdraws the query. Its callbacks may run on an actor's thread. */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback only tidies up.
  CompletableFuture<StateQuery.Page> ask(String step, int group, StateQuery query) {
    if (open.size() >= MAX_OPEN) {
      query
          .answer()
          .completeExceptionally(
              new ApusException(
                  MAX_OPEN
                      + " queries are waiting for their answers. Wait for some before asking more."));
      return query.answer();
    }
    long id = ids.incrementAndGet();
    Unanswered asked = new Unanswered(step, group, query);
    open.put(id, asked);
    query.answer().whenComplete((page, failure) -> open.remove(id));
    ApusException reason = ended;
    if (reason != null) {
      query.answer().completeExceptionally(reason);
    } else {
      send(id, asked);
      setTimer();
    }
    return query.answer();
  }

  void askAgain() {
    open.forEach(this::send);
  }

  /** Fails what is open, and whatever is asked from now on. */
  void end(ApusException reason) {
    if (ended == null) {
      ended = reason;
      line.stop();
    }
    open.values().forEach(asked -> asked.query.answer().completeExceptionally(reason));
  }

  private void send(long id, Unanswered asked) {
    StateQuery query = asked.query;
    Optional<KeyOwners.Owner> owner = owners.ownerOf(asked.step, query.state().name(), asked.group);
    if (owner.isPresent()) {
      line.ask(owner.get().subtask(), owner.get().state(), id, query);
    } else if (!(query instanceof StateQuery.OfChange poll
        && NO_STATE.isOfSameState(poll.seen()))) {
      query.answer().complete(new StateQuery.Page(List.of(), Optional.empty(), NO_STATE));
    }
  }

  private @Nullable StateQuery queryOf(long id) {
    Unanswered asked = open.get(id);
    return asked == null ? null : asked.query;
  }

  private void setTimer() {
    if (timerIsSet.compareAndSet(false, true)) {
      line.after(RETRY, this::repeat);
    }
  }

  private void repeat() {
    for (Map.Entry<Long, Unanswered> entry : open.entrySet()) {
      Unanswered asked = entry.getValue();
      boolean waitsForChange =
          asked.query instanceof StateQuery.OfChange poll && poll.seen() != null;
      if (!waitsForChange || ++asked.skipped == RETRIES_PER_WATCH) {
        asked.skipped = 0;
        send(entry.getKey(), asked);
      }
    }
    timerIsSet.set(false);
    if (!open.isEmpty()) {
      setTimer();
    }
  }

  private static final class Unanswered {
    final String step;
    final int group;
    final StateQuery query;
    int skipped;

    Unanswered(String step, int group, StateQuery query) {
      this.step = step;
      this.group = group;
      this.query = query;
    }
  }
}
