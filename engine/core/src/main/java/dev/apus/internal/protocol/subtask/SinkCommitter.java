package dev.apus.internal.protocol.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.UnavailableException;
import dev.apus.function.Action;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.execution.column.RecordMetadata;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.commit.Counts;
import dev.apus.internal.execution.commit.SinkState;
import dev.apus.internal.execution.failure.OutageWait;
import dev.apus.internal.execution.failure.RetryableFailure;
import dev.apus.internal.execution.step.SinkCalls;
import dev.apus.internal.execution.step.UnstagedRecords;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.plan.Stage;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sink in one subtask, which may be its own or one that it is fused into. Each epoch's records
 * are written and staged, the epoch's commit names what was staged, and that is published as soon
 * as the commit is durable. Nothing more is staged until then.
 *
 * <p>A writer that has failed is never used again. In a stage that it is fused into, it is replaced
 * in place if that can be done, since a restart would load the state again and stop the other
 * outputs.
 */
final class SinkCommitter {
  private static final Logger LOG = LoggerFactory.getLogger(SinkCommitter.class);

  private final SubtaskSpec spec;
  private final SubtaskHost host;
  private final Counters counters;
  private final String name;
  private final Sink<Object, Object> sink;
  private final Codec<Object> stagedCodec;
  private final String counter;
  private final SinkDestination destination;
  private final SinkCalls calls;

  /** Null unless writers are replaced in place. */
  private final @Nullable UnstagedRecords copy;

  private @Nullable SinkWriter<Object, Object> writer;

  /** What the last writer failed with, until there is another. */
  private @Nullable RuntimeException failure;

  /**
   * A writer's claim is the number of the ledger's last durable record, so each needs a new one.
   */
  private long lastDurable;

  private long lastClaim;
  private long triedAt;
  private boolean isPauseToBegin;
  private long pauseMillis;
  private long reopenAt = Long.MIN_VALUE;
  private long unstaged;
  private long unpublished;
  private boolean isFull;

  SinkCommitter(SubtaskSpec spec, Step step, SubtaskHost host, Counters counters) {
    this.spec = spec;
    this.host = host;
    this.counters = counters;
    name = step.name();
    sink = requireNonNull(step.sink());
    stagedCodec = sink.stagedCodec();
    counter = Counts.committedBy(name);
    destination = new SinkDestination(spec);
    calls = new SinkCalls(step, host);
    boolean isFused = spec.stage().kind() != Stage.Kind.SINK;
    copy = isFused ? new UnstagedRecords(step.readsIds(), sink.readsPositions()) : null;
  }

  /** Comes after the commit's checkpoint has been restored. */
  void recover(Commit commit) {
    destination.recover(commit);
    long beyondCheckpoint = destination.state().records() - counters.of(counter);
    if (beyondCheckpoint > 0) {
      counters.add(counter, beyondCheckpoint);
    }
  }

  void resume(long claim) {
    lastDurable = claim;
    destination.resume(stagedCodec);
  }

  /** When to try to open a writer, if there is none. */
  long reopenAt(long now) {
    if (isPauseToBegin) {
      // A try may block for long, and the subtask should have as much time for its queries.
      pauseMillis = OutageWait.pauseAfter(pauseMillis);
      reopenAt = now + Math.max(pauseMillis, now - triedAt);
      isPauseToBegin = false;
    }
    return reopenAt;
  }

  boolean hasNewClaim() {
    return lastDurable > lastClaim;
  }

  /** It must have a new claim, and no write may be in flight. */
  void tryToOpen(long now) {
    try {
      open();
    } catch (UnavailableException outage) {
      // An epoch cannot wait: until it commits or is given up, its keys cannot be queried.
      if (copy == null || unstaged > 0) {
        throw outage;
      }
      discardWriter();
      host.showOutage(String.valueOf(outage.getMessage()));
      triedAt = now;
      isPauseToBegin = true;
    }
  }

  boolean isOpen() {
    return writer != null;
  }

  /** Whether the open epoch should end. */
  boolean isFull() {
    return isFull;
  }

  boolean hasUnpublished() {
    return unpublished > 0;
  }

  boolean hasUnstaged() {
    return unstaged > 0;
  }

  void write(RecordColumns records, RecordMetadata causes) {
    if (spec.isSinkMuted()) {
      return;
    }
    unstaged += records.size;
    counters.add(counter, records.size);
    if (copy != null) {
      copy.add(records, causes);
    }
    if (writer == null) {
      replaceAfter(requireNonNull(failure));
    } else {
      orReplace(() -> writeAll(records, causes));
    }
  }

  /** Ends an epoch. No write may be in flight. */
  void stage(long epoch) {
    if (unstaged == 0) {
      return;
    }
    if (writer != null) {
      orReplace(() -> prepare(epoch));
    }
    if (writer == null) {
      if (!hasNewClaim()) {
        throw requireNonNull(failure);
      }
      open();
      prepare(epoch);
    }
  }

  SinkState state() {
    return destination.stateToStore();
  }

  /** Takes in that the subtask's latest record is durable. */
  void committed(long sequence) {
    lastDurable = sequence;
    if (writer != null) {
      orReplace(this::publish);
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
    lastClaim = lastDurable;
    attempt(
        "open", () -> writer = sink.open(new WriterContext(spec, lastClaim, destination, calls)));
    calls.writeTo(requireNonNull(writer));
    publish();
    attempt("remove what it had abandoned", requireNonNull(writer)::discardAbandoned);
    pauseMillis = 0;
    if (failure != null) {
      requireNonNull(copy).forEach(this::writeAll);
      host.showRecovery(String.valueOf(failure.getMessage()));
      failure = null;
    }
  }

  private void writeAll(RecordColumns records, RecordMetadata causes) {
    SinkWriter<Object, Object> to = requireNonNull(writer);
    attempt(
        "write",
        () -> {
          calls.writeAll(records, causes);
          isFull = to.isFull();
        });
  }

  private void prepare(long epoch) {
    attempt(
        "stage its records",
        () -> {
          byte[] staged = stagedCodec.toBytes(requireNonNull(writer).prepare(epoch));
          destination.staged(epoch, staged, counters.of(counter));
        });
    unpublished = unstaged;
    unstaged = 0;
    isFull = false;
    if (copy != null) {
      copy.clear();
    }
  }

  private void publish() {
    destination
        .state()
        .unpublished()
        .ifPresent(
            staged ->
                attempt(
                    "publish",
                    () -> requireNonNull(writer).publish(stagedCodec.fromBytes(staged))));
    destination.published();
    unpublished = 0;
  }

  private void orReplace(Runnable action) {
    try {
      action.run();
    } catch (RetryableFailure | UnavailableException e) {
      replaceAfter(e);
    }
  }

  /** Leaves the epoch's records to the next writer. Without a copy, only a restart gives them. */
  private void replaceAfter(RuntimeException cause) {
    if (copy == null || !copy.isWhole() || host.isInterruptedByEngine()) {
      throw cause;
    }
    failure = cause;
    discardWriter();
  }

  private void discardWriter() {
    try {
      close();
    } catch (RuntimeException e) {
      LOG.debug("A writer of sink '{}' that had failed did not close cleanly", name, e);
    }
  }

  private void attempt(String what, Action action) {
    host.enter(name);
    try {
      host.afterCall();
      action.run();
    } catch (Exception e) {
      throw RetryableFailure.of("Sink '" + name + "' could not " + what, e);
    } finally {
      host.afterCall();
      host.enter(spec.stage().name());
    }
  }
}
