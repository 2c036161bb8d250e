package dev.apus.internal.log;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.internal.job.Failure;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The writer of a log in a cluster, with the nodes that use it. It keeps nothing that they do not
 * repeat, so another can take its place at any time.
 */
public final class LogHost {
  /** After this long, a silent node loses its turn, and no longer lifts the backlog's bound. */
  private static final long SILENCE_MILLIS = 3000;

  private static final class Caller {
    Consumer<LogStanding> reply = standing -> {};
    long heardAt;
    boolean relaxed;
    long taken;
    long done;
    Map<Integer, String> refusals = Map.of();
  }

  private final LogWriter writer;
  private final Runnable onSetback;
  private final Map<String, Caller> callers = new HashMap<>();
  private @Nullable String subscriber;
  private Optional<String> failure = Optional.empty();
  private long writes = ThreadLocalRandom.current().nextLong();

  /** A setback is a failure that a new host may not meet. */
  LogHost(
      Log log,
      LogSpec spec,
      boolean beginsLate,
      Logs.Surroundings surroundings,
      Runnable onSetback) {
    this.onSetback = onSetback;
    writer = new LogWriter(log, spec, beginsLate, surroundings, this::written, this::failed);
    writer.start();
  }

  public synchronized void take(LogCall call, Consumer<LogStanding> reply, long now) {
    // One that is forgotten would send its group again, and so add to what waits.
    callers.values().removeIf(other -> other.taken == other.done && isSilent(other, now));
    Caller caller = callers.computeIfAbsent(call.caller(), unused -> new Caller());
    caller.reply = reply;
    caller.heardAt = now;
    caller.relaxed = call.relaxed();
    passTurn(call, now);
    writer.consumeUpTo(call.consumed());
    writer.readUpTo(call.read());
    writer.relax(
        callers.values().stream().anyMatch(other -> other.relaxed && !isSilent(other, now)));
    if (call.group() > caller.taken && !call.appends().isEmpty()) {
      append(call, caller);
    }
    answer(call.caller(), caller);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The writer always ends well.
  public void stop(Runnable whenEnded) {
    writer.stop().thenRun(whenEnded);
  }

  private void passTurn(LogCall call, long now) {
    Caller holder = callers.get(subscriber);
    if (holder == null || isSilent(holder, now) || call.caller().equals(subscriber)) {
      subscriber = call.wantsTurn() ? call.caller() : null;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback takes failures too.
  private void append(LogCall call, Caller caller) {
    caller.taken = call.group();
    Map<Integer, String> refusals = new ConcurrentHashMap<>();
    CompletableFuture<?>[] all = new CompletableFuture<?>[call.appends().size()];
    Arrays.setAll(
        all,
        place ->
            writer
                .append(call.appends().get(place))
                .whenComplete(
                    (done, refusal) -> {
                      if (refusal != null) {
                        refusals.put(place, String.valueOf(refusal.getMessage()));
                      }
                    }));
    CompletableFuture.allOf(all).whenComplete((done, refusal) -> finish(call, caller, refusals));
  }

  /** What a stopping writer did not write is sent to the next one. */
  private synchronized void finish(LogCall call, Caller caller, Map<Integer, String> refusals) {
    if (call.group() > caller.done && (refusals.isEmpty() || !writer.isStopping())) {
      caller.done = call.group();
      caller.refusals = refusals;
      answer(call.caller(), caller);
    }
  }

  private synchronized void written() {
    writes++;
    callers.forEach(this::answer);
  }

  private synchronized void failed(ApusException reason) {
    if (Failure.of("log", requireNonNull(reason.getCause())).fatal()) {
      failure = Optional.ofNullable(reason.getMessage());
      callers.forEach(this::answer);
    } else {
      onSetback.run();
    }
  }

  private void answer(String name, Caller caller) {
    if (failure.isPresent()) {
      caller.reply.accept(new LogStanding(0, 0, 0, 0, 0, Map.of(), false, failure));
    } else if (writer.isOpen()) {
      caller.reply.accept(
          new LogStanding(
              writer.identity(),
              writes,
              writer.consumed(),
              caller.taken,
              caller.done,
              caller.refusals,
              name.equals(subscriber),
              failure));
    }
  }

  private static boolean isSilent(Caller caller, long now) {
    return now - caller.heardAt > SILENCE_MILLIS;
  }
}
