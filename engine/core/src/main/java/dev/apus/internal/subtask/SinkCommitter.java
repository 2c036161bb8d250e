package dev.apus.internal.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.UnavailableException;
import dev.apus.function.Action;
import dev.apus.internal.commit.Commit;
import dev.apus.internal.commit.Counts;
import dev.apus.internal.commit.SinkLog;
import dev.apus.internal.graph.Step;
import dev.apus.internal.plan.Stage;
import dev.apus.internal.step.Causes;
import dev.apus.internal.step.OutageWait;
import dev.apus.internal.step.Records;
import dev.apus.internal.step.Setback;
import dev.apus.internal.step.SinkCalls;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sink in one subtask, which may be its own or one that it is fused into. Each epoch's records
 * are written and staged, the epoch's commit names what was staged, and that is published as soon
 * as the commit is durable. Nothing more is staged until then.
 */
final class SinkCommitter {
  private static final Logger LOG = LoggerFactory.getLogger(SinkCommitter.class);

  private final Assignment assignment;
  private final Host host;
  private final Tally tally;
  private final String name;
  private final Sink<Object, Object> sink;
  private final Codec<Object> stagedCodec;
  private final String counter;
  private final Destination destination;
  private final SinkCalls calls;

  /** A restart would load the state again, and leave its queries unanswered. */
  private final boolean waitsInPlace;

  private @Nullable SinkWriter<Object, Object> writer;
  private long claim;
  private long pauseMillis;
  private long reopenAt = Long.MIN_VALUE;
  private long unstaged;
  private long unpublished;
  private boolean isFull;

  SinkCommitter(Assignment assignment, Step step, Host host, Tally tally) {
    this.assignment = assignment;
    this.host = host;
    this.tally = tally;
    name = step.name();
    sink = requireNonNull(step.sink());
    stagedCodec = sink.stagedCodec();
    counter = Counts.committedBy(name);
    destination = new Destination(assignment);
    calls = new SinkCalls(step, host);
    Stage.Kind kind = assignment.stage().kind();
    waitsInPlace = kind == Stage.Kind.SWIFT || kind == Stage.Kind.TRANSFORM;
  }

  /** Comes after the commit's checkpoint has been restored. */
  void recover(Commit commit) {
    destination.recover(commit);
    long beyondCheckpoint = destination.log().records() - tally.of(counter);
    if (beyondCheckpoint > 0) {
      tally.add(counter, beyondCheckpoint);
    }
  }

  void resume(long ledgerClaim) {
    claim = ledgerClaim;
    destination.resume(stagedCodec);
  }

  /** Opens a writer if there is none and it is time to try. Returns when to be called again. */
  long openIfDue(long now) {
    if (writer == null && now >= reopenAt) {
      waitingOutOutages(this::open, now);
    }
    return writer == null ? reopenAt : Long.MAX_VALUE;
  }

  boolean isOpen() {
    return writer != null;
  }

  /** Whether the open epoch should end. */
  boolean isFull() {
    return isFull;
  }

  boolean hasUnstaged() {
    return unstaged > 0;
  }

  void write(Records records, Causes causes) {
    SinkWriter<Object, Object> to = requireNonNull(writer);
    attempt(
        "write",
        () -> {
          calls.writeAll(to, records, causes);
          isFull = to.isFull();
        });
    unstaged += records.size;
    tally.add(counter, records.size);
  }

  /** Ends an epoch. */
  void stage(long epoch) {
    if (unstaged > 0) {
      attempt(
          "stage its records",
          () -> {
            byte[] staged = stagedCodec.toBytes(requireNonNull(writer).prepare(epoch));
            destination.staged(epoch, staged, tally.of(counter));
          });
      unpublished = unstaged;
      unstaged = 0;
      isFull = false;
    }
  }

  SinkLog log() {
    return destination.logToStore();
  }

  /** Takes in that the subtask's latest record is durable. */
  void committed(long now) {
    if (writer != null) {
      waitingOutOutages(this::publish, now);
    }
  }

  /** Leaves out the records that nobody can see yet. */
  Counts published(Counts all) {
    long hidden = unstaged + unpublished;
    return hidden == 0 ? all : all.plus(new Counts(Map.of(counter, -hidden), 0));
  }

  void close() {
    SinkWriter<Object, Object> closing = writer;
    writer = null;
    if (closing != null) {
      attempt("close", closing::close);
    }
  }

  private void open() {
    attempt(
        "open", () -> writer = sink.open(new WriterContext(assignment, claim, destination, calls)));
    publish();
    attempt("remove what it had abandoned", requireNonNull(writer)::discardAbandoned);
    pauseMillis = 0;
  }

  private void publish() {
    destination
        .log()
        .unpublished()
        .ifPresent(
            staged ->
                attempt(
                    "publish",
                    () -> requireNonNull(writer).publish(stagedCodec.fromBytes(staged))));
    destination.published();
    unpublished = 0;
  }

  /** A writer that has failed is replaced. What it has not staged, only a restart gives again. */
  private void waitingOutOutages(Runnable action, long now) {
    try {
      action.run();
    } catch (UnavailableException outage) {
      if (!waitsInPlace || unstaged > 0) {
        throw outage;
      }
      try {
        close();
      } catch (RuntimeException e) {
        LOG.debug("A writer of sink '{}' did not close cleanly in its outage", name, e);
      }
      host.showOutage(String.valueOf(outage.getMessage()));
      pauseMillis = OutageWait.pauseAfter(pauseMillis);
      reopenAt = now + pauseMillis;
    }
  }

  private void attempt(String what, Action action) {
    host.enter(name);
    try {
      host.afterCall();
      action.run();
    } catch (Exception e) {
      throw Setback.of("Sink '" + name + "' could not " + what, e);
    } finally {
      host.afterCall();
      host.enter(assignment.stage().name());
    }
  }
}
