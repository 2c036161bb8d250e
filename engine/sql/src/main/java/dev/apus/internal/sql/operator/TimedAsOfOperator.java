package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;
import static java.util.Objects.requireNonNull;

import dev.apus.codec.Codec;
import dev.apus.internal.model.graph.SourcePosition;
import dev.apus.internal.model.state.Timeline;
import dev.apus.internal.sql.code.Evaluator;
import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import java.util.OptionalLong;

/**
 * An as-of join in event time. A left row waits until no earlier version can come. Versions are
 * freed, but for the last one before the watermark.
 */
final class TimedAsOfOperator {
  /** Replays depend on this. */
  private static final int ROWS_PER_FIRING = 4096;

  /** Of two at one time, the later in its source holds. */
  record PlacedRow(Tuple row, SourcePosition position) {}

  private final OperatorContext context;
  private final EventTime time;
  private final Evaluator condition;
  private final SortedRows waiting;
  private final Timeline<PlacedRow> versions;
  private final EarliestTimer timer;

  TimedAsOfOperator(OperatorContext context, Operator.AsOf join) {
    this.context = context;
    time = join.waiting().orElseThrow();
    condition = context.linker().link(join.condition());
    waiting = SortedRows.byTime(context, LEFT, time.column());
    Codec<PlacedRow> codec =
        Codec.ofRecord(PlacedRow.class).withField("row", context.tuples(RIGHT));
    versions = context.step().register(Timeline.of("versions", codec));
    timer = new EarliestTimer(context, this::fire);
  }

  void setUp() {
    context.onTimelyRow(
        LEFT,
        row -> {
          waiting.add(row);
          timer.fireBy(time.closing(timeOf(row)));
        });
    context.onTimelyRow(
        RIGHT,
        row -> {
          SourcePosition position = context.wiring().position();
          PlacedRow rival = versions.get(timeOf(row));
          if (rival == null || rival.position.compareTo(position) <= 0) {
            versions.put(timeOf(row), new PlacedRow(row, position));
          }
          timer.fireBy(time.closing(timeOf(row)));
        });
  }

  private void fire() {
    long closed = context.closed(time);
    for (StoredRow left : waiting.upTo(closed, ROWS_PER_FIRING)) {
      join(left);
      waiting.remove(left);
    }
    OptionalLong next = waiting.firstTime();
    next.ifPresent(first -> timer.fireBy(time.closing(first)));
    freeVersions(Math.min(closed, next.orElse(Long.MAX_VALUE - 1)));
  }

  private void join(StoredRow left) {
    long at = timeOf(left.row());
    PlacedRow version = versions.get(versions.lastBefore(at + 1));
    boolean isFound =
        version != null
            && !isDelete(version)
            && context.out().evaluate(condition, left.row(), version.row, 0, 1) != null;
    Tuple right = isFound ? requireNonNull(version).row : null;
    context.out().emitAt(time.closing(at), left.row(), right, isFound ? 1 : 0, left.weight());
  }

  /** Frees the versions that no row from a time on can meet. */
  private void freeVersions(long horizon) {
    for (long first = versions.firstFrom(Long.MIN_VALUE);
        first != Timeline.NONE;
        first = versions.firstFrom(first)) {
      long idleFrom = isDelete(versions.at(first)) ? first : versions.firstFrom(first + 1);
      if (idleFrom > horizon) {
        if (idleFrom != Timeline.NONE) {
          timer.fireBy(time.closing(idleFrom));
        }
        return;
      }
      versions.remove(first);
    }
  }

  private boolean isDelete(PlacedRow version) {
    return Boolean.TRUE.equals(version.row.get(time.column() + 1));
  }

  private long timeOf(Tuple row) {
    return row.getLong(time.column());
  }
}
