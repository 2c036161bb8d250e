package dev.apus.internal.protocol.log;

import dev.apus.ApusException;
import dev.apus.internal.model.log.LogSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One node's side of a log. Appends go to the server one group at a time, until that is answered.
 * Each has a producer and a number, so a repeat has no effect, even at a new server.
 */
public final class LogClient {
  /** How often {@link #tick} is to be called. */
  public static final Duration TICK = Duration.ofMillis(250);

  /** Few enough that the log still remembers them all if the group is sent again. */
  private static final int MAX_GROUP_PRODUCERS = LogSummary.MAX_PRODUCERS / 10;

  private final String name;
  private final boolean isAlone;
  private final Consumer<LogRequest> server;
  private final Executor callbacks;
  private final AppendQueue waiting = new AppendQueue();
  private final CompletableFuture<Long> identity = new CompletableFuture<>();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private RecordOrigin origin;
  private List<AppendQueue.Sent> inFlight = List.of();
  private @Nullable LogResponse latest;
  private @Nullable ApusException refusal;
  private @Nullable ApusException abandonment;
  private long group;
  private long lastNumber;
  private long read;
  private long consumed;
  private long heldAt = -1;
  private int subscribers;
  private boolean liftsBacklog;
  private boolean isOutdated;
  private boolean hasMoreToSay;
  private boolean awaitsResponse;
  private boolean isGroupOverdue;

  /**
   * Makes a client, which speaks at its first tick.
   *
   * @param name one that no other client of the log has ever had
   * @param isAlone whether the log can have no other client, so that no server need choose its
   *     subscriber
   * @param callbacks where appends complete
   */
  public LogClient(
      LogSpec spec, String name, boolean isAlone, Consumer<LogRequest> server, Executor callbacks) {
    origin = RecordOrigin.of(spec);
    this.name = name;
    this.isAlone = isAlone;
    this.server = server;
    this.callbacks = callbacks;
  }

  /** Completes once the log is there to be read. */
  public CompletableFuture<Long> identity() {
    return identity;
  }

  /** Completes once the records are durable. */
  public CompletableFuture<Void> append(LogAppend append) {
    if (refusal != null) {
      return CompletableFuture.failedFuture(refusal);
    }
    CompletableFuture<Void> done =
        waiting.add(append.producer() == null ? append.numbered(name, ++lastNumber) : append);
    sendIfDue();
    return done;
  }

  /** Whether a sender that does not wait for its earlier sends has to be refused. */
  public boolean isFull() {
    return waiting.isFull() && refusal == null;
  }

  /** Lets the backlog pass its bound, so that a drain need not wait for a consumer. */
  public void liftBacklog(boolean lifts) {
    hasMoreToSay |= lifts != liftsBacklog;
    liftsBacklog = lifts;
    sendIfDue();
  }

  /** See {@link RecordOrigin#aheadOf}. */
  void setAheadOf(Optional<String> build) {
    origin = new RecordOrigin(origin.schema(), build);
  }

  /** An outdated node's subscriber makes way for one of a later build. */
  void setOutdated(boolean outdated) {
    hasMoreToSay |= outdated != isOutdated;
    isOutdated = outdated;
    sendIfDue();
  }

  /** Counts a subscriber that comes to this node, or with -1 one that goes. */
  public void countSubscribers(int change) {
    subscribers += change;
    send(false);
  }

  /** A group is sent again only to a server that has had time to get it, and says it has not. */
  public void tick() {
    boolean isLost =
        isGroupOverdue && !awaitsResponse && latest != null && latest.receivedGroup() < group;
    isGroupOverdue = !inFlight.isEmpty() && !isLost;
    send(isLost);
  }

  /** Returns whether the log's consumer may have something new to do. */
  public boolean receive(LogResponse response) {
    boolean isNews =
        latest == null
            || latest.endIndex() != response.endIndex()
            || latest.isHeld() != response.isHeld()
            || !latest.subscriber().equals(response.subscriber());
    latest = response;
    awaitsResponse = false;
    consumed = Math.max(consumed, response.consumed());
    identity.complete(response.identity());
    if (response.writtenGroup() == group && !inFlight.isEmpty()) {
      List<AppendQueue.Sent> written = inFlight;
      inFlight = List.of();
      callbacks.execute(() -> AppendQueue.answer(written, response.refusals()));
    }
    sendIfDue();
    if (refusal != null && inFlight.isEmpty() && response.storedConsumed() >= consumed) {
      closed.complete(null);
    }
    return isNews;
  }

  /** Refuses later appends. Completes when the server has stored all that this was given. */
  public CompletableFuture<Void> close(ApusException reason) {
    refusal = refusal == null ? reason : refusal;
    send(false);
    return closed;
  }

  /** Fails what is waiting, of which some may have been written, and falls silent. */
  public void abandon(ApusException reason) {
    refusal = refusal == null ? reason : refusal;
    abandonment = abandonment == null ? reason : abandonment;
    List<AppendQueue.Sent> failed = new ArrayList<>(inFlight);
    failed.addAll(waiting.takeAll());
    inFlight = List.of();
    identity.completeExceptionally(reason);
    closed.complete(null);
    if (!failed.isEmpty()) {
      callbacks.execute(() -> AppendQueue.fail(failed, reason));
    }
  }

  /** Says that the consumer has stopped before a record of a later build. */
  void noteHeldAt(long index) {
    hasMoreToSay |= index != heldAt;
    heldAt = index;
    sendIfDue();
  }

  /** Whether the log's consumer, on whichever node, stands before a record of a later build. */
  boolean isHeld() {
    return latest != null && latest.isHeld();
  }

  /** Says how far the consumer has come, which makes room in the backlog. */
  void readUpTo(long index) {
    hasMoreToSay |= index > read;
    read = Math.max(read, index);
    sendIfDue();
  }

  /** Says that the consumer will never need what is before a record. */
  void consumeUpTo(long index) {
    hasMoreToSay |= index > consumed;
    consumed = Math.max(consumed, index);
    readUpTo(index);
  }

  /** It rises by itself when a slow subscriber is cut off, or one on another node acknowledges. */
  long consumed() {
    return consumed;
  }

  /** Whether this node's subscriber is the one to be served. */
  boolean isServed() {
    return latest != null
        && !isOutdated
        && (isAlone || latest.subscriber().equals(Optional.of(name)));
  }

  /** Throws the reason, if this will never hear from a server again. */
  void checkIsConnected() {
    if (abandonment != null) {
      throw abandonment;
    }
  }

  /** Whether it is not known yet which subscriber is to be served. */
  boolean awaitsChoice() {
    return !closed.isDone() && !isOutdated && (latest == null || latest.subscriber().isEmpty());
  }

  /** Sends the next group if none is in flight, and else any news, one request at a time. */
  private void sendIfDue() {
    if (inFlight.isEmpty() && !waiting.isEmpty()) {
      inFlight = waiting.takeGroup(MAX_GROUP_PRODUCERS);
      group++;
      isGroupOverdue = false;
      send(true);
    } else if (hasMoreToSay && !awaitsResponse) {
      send(false);
    }
  }

  private void send(boolean withGroup) {
    if (closed.isDone()) {
      return;
    }
    boolean isClosing = refusal != null;
    hasMoreToSay = false;
    awaitsResponse = true;
    server.accept(
        new LogRequest(
            name,
            group,
            withGroup ? inFlight.stream().map(AppendQueue.Sent::append).toList() : List.of(),
            withGroup ? Optional.of(origin) : Optional.empty(),
            consumed,
            read,
            heldAt,
            liftsBacklog || isClosing,
            subscribers > 0 && !isClosing && !isOutdated,
            isClosing));
  }
}
