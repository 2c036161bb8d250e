package dev.apus.internal.log;

import dev.apus.ApusException;
import dev.apus.internal.concurrent.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A log whose writer may be on another node. Appends go there one group at a time, until that is
 * answered. Each has a producer and a number, so a repeat has no effect, even at a new writer.
 */
public final class RemoteLog extends LogHandle {
  private static final Duration FLUSH_PATIENCE = Duration.ofSeconds(10);

  /** Few enough that the log still remembers all their producers if they are sent again. */
  private static final int MAX_GROUP_APPENDS = LogMemory.MAX_PRODUCERS / 10;

  /** The way to the log's host. It calls {@link #tick} a few times a second, and {@link #hear}. */
  public interface Line {
    void call(LogCall call);

    void close();
  }

  private final Executor callbacks;
  private final Runnable onNews;
  private final Consumer<ApusException> onFailure;
  private final String name = "node-" + UUID.randomUUID();
  private final CompletableFuture<Void> flushed = new CompletableFuture<>();

  // Guarded by this.
  private List<Waiting.Sent> underWay = List.of();
  private @Nullable Line line;
  private @Nullable LogStanding standing;
  private long group;
  private long numbered;
  private boolean wantsTurn;
  private boolean hasMoreToSay;
  private boolean awaitsAnswer;
  private boolean isGroupInDoubt;

  RemoteLog(
      Log log,
      LogSpec spec,
      Executor callbacks,
      Runnable onNews,
      Consumer<ApusException> onFailure) {
    super(log, spec);
    this.callbacks = callbacks;
    this.onNews = onNews;
    this.onFailure = onFailure;
  }

  synchronized void connect(Line connected) {
    line = connected;
    call(false);
  }

  /** A group is sent again only to a host that has had time to get it, and says that it has not. */
  public synchronized void tick() {
    boolean isLost =
        isGroupInDoubt && !awaitsAnswer && standing != null && standing.taken() < group;
    isGroupInDoubt = !underWay.isEmpty() && !isLost;
    call(isLost && !underWay.isEmpty());
  }

  public void hear(LogStanding latest) {
    if (latest.failure().isPresent()) {
      ApusException reason = new ApusException(latest.failure().get());
      onFailure.accept(reason);
      abandon(reason);
    } else if (take(latest)) {
      onNews.run();
    }
  }

  @Override
  CompletableFuture<Void> enqueue(Append append) {
    CompletableFuture<Void> done =
        waiting.add(
            append.producer() == null
                ? new Append(
                    append.partition(),
                    append.count(),
                    append.records(),
                    name,
                    ++numbered,
                    /* isGapless= */ false)
                : append);
    speak();
    return done;
  }

  @Override
  void consumerMoved() {
    hasMoreToSay = true;
    speak();
  }

  @Override
  synchronized void wantTurn(boolean wanted) {
    wantsTurn = wanted;
    call(false);
  }

  @Override
  synchronized boolean hasTurn() {
    return standing != null && standing.hasTurn();
  }

  @Override
  void flush() {
    synchronized (this) {
      refuse(log.closed());
      wantTurn(false);
    }
    Futures.endsWithin(flushed, FLUSH_PATIENCE);
  }

  @Override
  void close() {
    abandon(log.closed());
  }

  /** Fails what is waiting, of which some may have been written. */
  void abandon(ApusException reason) {
    List<Waiting.Sent> failed = new ArrayList<>();
    synchronized (this) {
      refuse(reason);
      failed.addAll(underWay);
      failed.addAll(waiting.takeAll());
      underWay = List.of();
      if (line != null) {
        line.close();
        line = null;
      }
    }
    identity.completeExceptionally(reason);
    flushed.complete(null);
    if (!failed.isEmpty()) {
      callbacks.execute(() -> Waiting.fail(failed, reason));
    }
  }

  /** Returns whether the consumer may have something new to do. */
  private synchronized boolean take(LogStanding latest) {
    boolean isNews =
        standing == null
            || standing.writes() != latest.writes()
            || standing.hasTurn() != latest.hasTurn();
    standing = latest;
    awaitsAnswer = false;
    consumed = Math.max(consumed, latest.consumed());
    identity.complete(latest.identity());
    if (latest.done() == group && !underWay.isEmpty()) {
      List<Waiting.Sent> written = underWay;
      Map<Integer, ApusException> refused = new HashMap<>();
      latest.refusals().forEach((place, reason) -> refused.put(place, new ApusException(reason)));
      callbacks.execute(() -> Waiting.answer(written, refused));
      underWay = List.of();
    }
    speak();
    if (refusal != null && underWay.isEmpty() && latest.consumed() >= consumed) {
      flushed.complete(null);
    }
    return isNews;
  }

  /** Sends the next group if there is none under way, and else news, one call at a time. */
  private void speak() {
    if (underWay.isEmpty() && !waiting.isEmpty()) {
      underWay = waiting.takeGroup(MAX_GROUP_APPENDS);
      group++;
      isGroupInDoubt = false;
      call(true);
    } else if (hasMoreToSay && !awaitsAnswer) {
      call(false);
    }
  }

  private void call(boolean withGroup) {
    if (line != null) {
      List<Append> appends =
          withGroup ? underWay.stream().map(Waiting.Sent::append).toList() : List.of();
      line.call(new LogCall(name, group, appends, consumed, read, relaxed, wantsTurn));
      hasMoreToSay = false;
      awaitsAnswer = true;
    }
  }
}
