package dev.apus.internal.protocol.log;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.persistence.Ledger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one writer of a log. It writes all the groups of appends that wait as one entry, so a lone
 * sender never waits for company, and many share the price of a sync. It keeps nothing that its
 * clients do not repeat, so another server can take its place at any time.
 */
public final class LogServer {
  private static final long TRIM_MILLIS = 1000;

  /**
   * After this long, a silent client's subscriber makes way, and it no longer lifts the backlog.
   */
  private static final long SILENCE_MILLIS = 3000;

  private static final class Client {
    Consumer<LogResponse> reply = response -> {};
    long heardAt;
    boolean liftsBacklog;
    long receivedGroup;
    long writtenGroup;
    Map<Integer, String> refusals = Map.of();
  }

  private record AppendGroup(
      Client from,
      long number,
      List<LogAppend> appends,
      RecordOrigin origin,
      Map<Integer, String> refusals) {
    boolean sharesEntryWith(AppendGroup other) {
      return appends.get(0).partition().equals(other.appends.get(0).partition())
          && origin.isSameAs(other.origin);
    }
  }

  private final LogSpec spec;
  private final RecordOrigin ownOrigin;
  private final Consumer<Ledger.Command> ledger;
  private final Map<String, Client> clients = new LinkedHashMap<>();
  private final Deque<AppendGroup> waiting = new ArrayDeque<>();
  private final List<AppendGroup> writing = new ArrayList<>();
  private @Nullable LogWriter writer;
  private @Nullable String subscriber;
  private boolean isWriting;

  /** Whether the log is there to be read. */
  private boolean isOpen;

  private long read;
  private long heldAt = -1;
  private long consumed;
  private long storedConsumed;
  private long storedEndIndex;
  private long trimmedAt;

  public LogServer(LogSpec spec, Consumer<Ledger.Command> ledger) {
    this.spec = spec;
    ownOrigin = RecordOrigin.of(spec);
    this.ledger = ledger;
  }

  /**
   * Takes the log over, once its ledger is claimed.
   *
   * @param beginsLate whether a log that is new lacks what its stream had until now
   */
  public void open(LogReader log, boolean beginsLate, long random, long now) {
    writer = new LogWriter(log, spec, beginsLate ? now : 0, random);
    consumeUpTo(writer.consumed());
    if (writer.hasNewConfig) {
      // This also lets readers tell a stream that is empty from one that is not there.
      write(writer, List.of(), now);
    } else {
      written();
    }
  }

  public void receive(LogRequest request, Consumer<LogResponse> reply, long now) {
    // A client that is forgotten would send its group again, and so add to what waits.
    clients
        .values()
        .removeIf(other -> other.receivedGroup == other.writtenGroup && isSilent(other, now));
    Client client = clients.computeIfAbsent(request.client(), unused -> new Client());
    client.reply = reply;
    client.heardAt = now;
    client.liftsBacklog = request.liftsBacklog();
    Client served = clients.get(subscriber);
    if (served == null || isSilent(served, now) || request.client().equals(subscriber)) {
      subscriber = request.hasSubscriber() ? request.client() : null;
    }
    consumeUpTo(request.consumed());
    read = Math.max(read, request.read());
    heldAt = Math.max(heldAt, request.heldAt());
    trimmedAt = request.isClosing() && consumed > storedConsumed ? 0 : trimmedAt;
    if (request.group() > client.receivedGroup && !request.appends().isEmpty()) {
      client.receivedGroup = request.group();
      waiting.add(
          new AppendGroup(
              client,
              request.group(),
              request.appends(),
              request.origin().orElseThrow(),
              new HashMap<>()));
    }
    respond(client);
  }

  /** Begins the next write if there is one to make, and returns when to be called again. */
  public long work(long now) {
    while (writer != null && !isWriting) {
      // It is due at once if the clock has been set back.
      boolean trims = now >= trimmedAt + TRIM_MILLIS || now < trimmedAt;
      trimmedAt = trims ? now : trimmedAt;
      boolean hasTrimmed = trims && writer.trim(consumed, now);
      List<LogAppend> fresh = isBackedUp(now) ? List.of() : admit(writer);
      // A server that has been replaced may refuse by what is out of date, and only a write tells.
      boolean refuses = writing.stream().anyMatch(group -> !group.refusals.isEmpty());
      if (hasTrimmed || refuses || !fresh.isEmpty()) {
        write(writer, fresh, now);
      } else if (!writing.isEmpty()) {
        written();
      } else {
        return trimmedAt + TRIM_MILLIS;
      }
    }
    return Long.MAX_VALUE;
  }

  /** All that the writer has been given is durable. */
  public void written() {
    LogWriter stored = requireNonNull(writer);
    isWriting = false;
    isOpen = true;
    storedEndIndex = stored.endIndex();
    storedConsumed = stored.consumed();
    if (spec.options().cutsOff()) {
      consumeUpTo(storedEndIndex - spec.options().backlog());
    }
    for (AppendGroup group : writing) {
      group.from.writtenGroup = group.number;
      group.from.refusals = group.refusals;
    }
    writing.clear();
    clients.values().forEach(this::respond);
  }

  /** Takes the first groups that can share an entry, and returns those appends that are new. */
  private List<LogAppend> admit(LogWriter next) {
    List<LogAppend> fresh = new ArrayList<>();
    while (!waiting.isEmpty()
        && (writing.isEmpty() || writing.get(0).sharesEntryWith(waiting.getFirst()))) {
      AppendGroup group = waiting.removeFirst();
      writing.add(group);
      for (int place = 0; place < group.appends.size(); place++) {
        try {
          if (next.admit(group.appends.get(place))) {
            fresh.add(group.appends.get(place));
          }
        } catch (ApusException refusal) {
          group.refusals.put(place, String.valueOf(refusal.getMessage()));
        }
      }
    }
    return fresh;
  }

  private void write(LogWriter next, List<LogAppend> appends, long now) {
    isWriting = true;
    byte[] entry =
        next.entryOf(appends, appends.isEmpty() ? ownOrigin : writing.get(0).origin, now).toBytes();
    ledger.accept(new Ledger.Append(entry, next.keepFrom(), /* seal= */ false));
  }

  private boolean isBackedUp(long now) {
    return spec.kind() != LogSpec.Kind.JOURNALED
        && !spec.options().cutsOff()
        && storedEndIndex - read >= spec.options().backlog()
        && clients.values().stream().noneMatch(one -> one.liftsBacklog && !isSilent(one, now));
  }

  private void consumeUpTo(long index) {
    consumed = Math.max(consumed, index);
    read = Math.max(read, index);
  }

  private void respond(Client client) {
    if (isOpen) {
      client.reply.accept(
          new LogResponse(
              requireNonNull(writer).identity(),
              storedEndIndex,
              consumed,
              storedConsumed,
              client.receivedGroup,
              client.writtenGroup,
              client.refusals,
              Optional.ofNullable(subscriber),
              heldAt >= read));
    }
  }

  private static boolean isSilent(Client client, long now) {
    return now - client.heardAt > SILENCE_MILLIS;
  }
}
