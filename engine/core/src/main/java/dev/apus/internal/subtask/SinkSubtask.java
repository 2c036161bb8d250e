package dev.apus.internal.subtask;

import static java.util.Objects.requireNonNull;

import dev.apus.JobStatus.Rejection;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.SourceContext;
import dev.apus.function.Handler;
import dev.apus.internal.commit.Commit;
import dev.apus.internal.commit.Counts;
import dev.apus.internal.commit.EpochLog;
import dev.apus.internal.commit.Progress;
import dev.apus.internal.commit.VisitProgress;
import dev.apus.internal.graph.OrderKeeper;
import dev.apus.internal.graph.Step;
import dev.apus.internal.sharding.Content;
import dev.apus.internal.sharding.Positions;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.Times;
import dev.apus.internal.step.Setback;
import dev.apus.internal.store.StateStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sink. Each epoch's record holds the marks and names what was staged, which is published as soon
 * as the record is durable. So only the last record of a ledger can name something unpublished.
 */
final class SinkSubtask extends Origin {
  private final Sink<Object, Object> sink;
  private final Codec<Object> records;
  private final Codec<Object> stagedCodec;
  private final String counter;
  private final StateStore store;
  private final InputTime time;
  private final Destination destination;
  private @Nullable SinkWriter<Object, Object> writer;
  private Counts published = Counts.NONE;
  private long[] recordedMarks = {};
  private boolean epochIsOpen;
  private long epochOpenedAt;
  private long epochRecords;
  private long lingerUntil;
  private @Nullable String currentId;
  private @Nullable Positions currentPositions;
  private int currentRow;

  SinkSubtask(Assignment assignment, Host host, Directive directive) {
    super(assignment, host, directive);
    Step step = assignment.stage().head();
    sink = requireNonNull(step.sink());
    records = step.inputs().get(0).codec();
    stagedCodec = sink.stagedCodec();
    counter = Counts.committedBy(step.name());
    store = assignment.newStore(StateAccess.withoutHandles(step.name(), List.of()), host);
    time = new InputTime(assignment);
    destination = new Destination(assignment);
  }

  @Override
  public void close() {
    if (writer != null) {
      attempt("close", SinkWriter::close);
    }
  }

  @Override
  StateStore store() {
    return store;
  }

  @Override
  void recover(Commit commit) {
    commit.checkpoint().ifPresent(checkpoint -> time.restore(checkpoint.progress()));
    destination.recover(commit);
  }

  @Override
  void resume(long claim, long now) {
    destination.resume(stagedCodec);
    try {
      writer =
          sink.open(
              new WriterContext(
                  assignment, claim, destination, () -> currentId, this::currentPosition));
    } catch (Exception e) {
      throw setback("open", e);
    }
    publish();
    attempt("remove what it had abandoned", SinkWriter::discardAbandoned);
    recordedMarks = intake.taken();
    published = tally.counts();
  }

  @Override
  boolean step(long now) {
    int lane =
        epochRecords > 0 && requireNonNull(writer).isFull() ? -1 : intake.choose(any -> true);
    if (lane >= 0) {
      take(lane, now);
    }
    if (epochIsOpen && isTimeToCommit(lane >= 0, epochOpenedAt, now) && isEpochOver(now)) {
      commit(now);
      return true;
    }
    return lane >= 0;
  }

  @Override
  void committed(Commit commit) {
    publish();
    commit.checkpoint().ifPresent(checkpoint -> published = checkpoint.counts());
  }

  /** With no cells to store as changes, each checkpoint is whole, and a restart reads only one. */
  @Override
  long stateNeedsFrom(long sequence) {
    return sequence;
  }

  @Override
  boolean isSettled() {
    return !epochIsOpen;
  }

  @Override
  Counts counts() {
    return published;
  }

  @Override
  List<Rejection> rejections() {
    return List.of();
  }

  @Override
  Watermark watermark() {
    return time.watermark();
  }

  private void take(int lane, long now) {
    Content content = intake.take(lane);
    Rows rows = content.rows();
    time.set(lane, content.watermark());
    time.advance();
    if (epochRecords == 0) {
      lingerUntil = rows.size() == 0 ? now : Times.plus(now, sink.linger().toMillis());
    }
    epochOpenedAt = epochIsOpen ? epochOpenedAt : now;
    epochIsOpen = true;
    epochRecords += rows.size();
    currentPositions = rows.positions();
    boolean shared = !records.isImmutable();
    attempt(
        "write",
        to -> {
          for (int i = 0; i < rows.size(); i++) {
            if (rows.ids() != null) {
              currentId = rows.ids()[i];
            }
            currentRow = i;
            if (rows.positions() != null && to instanceof OrderKeeper.Writer keeper) {
              keeper.comesFrom(rows.positions().partition(i));
            }
            Object value = rows.values().get(i);
            to.write(shared ? records.copy(value) : value);
            host.afterCall();
          }
        });
  }

  private Optional<SinkContext.Position> currentPosition() {
    return Optional.ofNullable(currentPositions)
        .filter(positions -> !positions.partition(currentRow).isEmpty())
        .map(
            positions ->
                new SinkContext.Position(
                    SourceContext.labelOf(positions.partition(currentRow)),
                    positions.offsets()[currentRow]));
  }

  private boolean isEpochOver(long now) {
    return !directive.isRunning()
        || time.watermark().hasEnded()
        || intake.isHurriedBeyond(recordedMarks)
        || requireNonNull(writer).isFull()
        || hasCome(lingerUntil, now);
  }

  private void commit(long now) {
    epoch++;
    if (epochRecords > 0) {
      attempt(
          "stage its records",
          to -> destination.staged(epoch, stagedCodec.toBytes(to.prepare(epoch))));
      tally.add(counter, epochRecords);
    }
    epochIsOpen = false;
    epochRecords = 0;
    recordedMarks = intake.taken();
    Progress progress =
        new Progress(
            epoch,
            now,
            recordedMarks,
            time.lanes(),
            time.watermark(),
            List.of(),
            VisitProgress.NONE);
    write(
        checkpoint(progress),
        new EpochLog(epoch, distributor.made(), destination.log().toBytes()),
        now);
  }

  private void publish() {
    destination
        .log()
        .unpublished()
        .ifPresent(staged -> attempt("publish", to -> to.publish(stagedCodec.fromBytes(staged))));
    destination.published();
  }

  private void attempt(String what, Handler<SinkWriter<Object, Object>> action) {
    try {
      host.afterCall();
      action.handle(requireNonNull(writer));
      host.afterCall();
    } catch (Exception e) {
      throw setback(what, e);
    }
  }

  private RuntimeException setback(String what, Exception cause) {
    return Setback.of("Sink '" + assignment.stage().name() + "' could not " + what, cause);
  }
}
