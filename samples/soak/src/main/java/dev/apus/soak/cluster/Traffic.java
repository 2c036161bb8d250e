package dev.apus.soak.cluster;

import static java.util.Objects.requireNonNull;

import dev.apus.soak.SoakFailure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The job's clients: numbered producers, and queries on every node. Any thread may use it. A call
 * may fail only with {@link NodeLost}.
 */
final class Traffic {
  private static final int MAX_BURST = 40;
  private static final int MAX_UNACKNOWLEDGED = 80;
  private static final int QUERIES_PER_TICK = 2;

  /** A frozen node is asked on, so that it wakes to questions that are newer than its state. */
  private static final int MAX_OPEN_PER_NODE = 2000;

  /** A producer that has waited so long tries another node, while its first sends may yet land. */
  private static final int TICKS_UNTIL_RETRY = 10;

  /** What the clients have done. Lost calls are those that went down with their node. */
  record Figures(long acknowledged, long repeats, long answers, long lostCalls) {}

  private static final class Producer {
    final int id;
    final SplittableRandom input;
    final Deque<Deposit> unacknowledged = new ArrayDeque<>();
    @Nullable Teller teller;
    long lastNumber;
    long waitsSince;

    Producer(int id, SplittableRandom input) {
      this.id = id;
      this.input = input;
    }
  }

  private final SplittableRandom random;
  private final Audit audit = new Audit();
  private final List<Producer> producers = new ArrayList<>();
  private final List<Teller> tellers = new ArrayList<>();
  private final Map<Teller, Integer> openCalls = new HashMap<>();
  private Map<Book, Long> awaited = Map.of();
  private @Nullable SoakFailure failure;
  private boolean isProducing = true;
  private long ticks;
  private long acknowledged;
  private long repeats;
  private long answers;
  private long lostCalls;

  Traffic(long seed) {
    random = new SplittableRandom(seed);
    for (int id = 0; id < Deposit.PRODUCERS; id++) {
      producers.add(new Producer(id, random.split()));
    }
  }

  synchronized void add(Teller teller) {
    tellers.add(teller);
  }

  /** It gets no new calls, as when a load balancer has taken it out. */
  synchronized void remove(Teller teller) {
    tellers.remove(teller);
  }

  synchronized void tick() {
    ticks++;
    List<Teller> ready =
        tellers.stream().filter(teller -> openCallsTo(teller) < MAX_OPEN_PER_NODE).toList();
    if (ready.isEmpty()) {
      return;
    }
    producers.forEach(producer -> route(producer, ready));
    if (isProducing) {
      produce(anyOf(producers));
    }
    List<Book> behind = audit.behind(awaited);
    for (Teller teller : ready) {
      for (int query = 0; query < QUERIES_PER_TICK; query++) {
        ask(teller, anyOf(query == 0 || behind.isEmpty() ? Book.ALL : behind));
      }
    }
  }

  /** Asks every node for every balance. */
  synchronized void askAll() {
    tellers.forEach(teller -> Book.ALL.forEach(book -> ask(teller, book)));
  }

  synchronized void stopProducing() {
    isProducing = false;
  }

  /** Notes what has been sent so far, for {@link #missing}. */
  synchronized void mark() {
    awaited = audit.sentCounts();
  }

  /** The books for which no answer has yet had as many deposits as at the mark. */
  synchronized List<Book> missing() {
    return audit.behind(awaited);
  }

  synchronized boolean isAllAcknowledged() {
    return producers.stream().allMatch(producer -> producer.unacknowledged.isEmpty());
  }

  synchronized int openCallsTo(Teller teller) {
    return openCalls.getOrDefault(teller, 0);
  }

  /** Throws the first thing that was wrong. */
  synchronized void check() {
    if (failure != null) {
      throw failure;
    }
  }

  synchronized Figures figures() {
    return new Figures(acknowledged, repeats, answers, lostCalls);
  }

  /** What has been acknowledged is never sent again, since that would hide its loss. */
  private void route(Producer producer, List<Teller> ready) {
    boolean isDue = ticks - producer.waitsSince >= TICKS_UNTIL_RETRY;
    if (producer.unacknowledged.isEmpty()
        || isDue
        || producer.teller == null
        || !ready.contains(producer.teller)) {
      Teller teller = anyOf(ready);
      producer.teller = teller;
      producer.waitsSince = ticks;
      repeats += producer.unacknowledged.size();
      List.copyOf(producer.unacknowledged).forEach(deposit -> send(producer, teller, deposit));
    }
  }

  private void produce(Producer producer) {
    int burst = 1 + random.nextInt(MAX_BURST);
    for (; burst > 0 && producer.unacknowledged.size() < MAX_UNACKNOWLEDGED; burst--) {
      Deposit deposit = Deposit.draw(producer.id, ++producer.lastNumber, producer.input);
      audit.add(deposit);
      producer.unacknowledged.add(deposit);
      send(producer, requireNonNull(producer.teller), deposit);
    }
  }

  private void send(Producer producer, Teller teller, Deposit deposit) {
    follow(
        teller,
        teller.send(deposit),
        "The send of " + deposit,
        done -> {
          if (producer.unacknowledged.remove(deposit)) {
            acknowledged++;
            producer.waitsSince = ticks;
          }
        });
  }

  private void ask(Teller teller, Book book) {
    Audit.Question question = audit.ask(book);
    follow(
        teller,
        teller.query(book),
        "The query of " + book.toText(),
        answer -> {
          answers++;
          audit.check(question, answer, teller.toString());
        });
  }

  private <T> void follow(Teller teller, CompletionStage<T> call, String what, Consumer<T> then) {
    openCalls.merge(teller, 1, Integer::sum);
    call.whenComplete(
        (result, problem) -> {
          synchronized (this) {
            openCalls.computeIfPresent(teller, (unused, open) -> open == 1 ? null : open - 1);
            Throwable cause = problem instanceof CompletionException ? problem.getCause() : problem;
            try {
              if (cause == null) {
                then.accept(result);
              } else if (cause instanceof NodeLost) {
                lostCalls++;
              } else {
                throw new SoakFailure(
                    "%s failed on %s: %s".formatted(what, teller, cause.getMessage()));
              }
            } catch (SoakFailure wrong) {
              failure = failure == null ? wrong : failure;
            }
          }
        });
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
