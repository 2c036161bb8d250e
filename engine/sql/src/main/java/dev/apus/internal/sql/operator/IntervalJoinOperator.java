package dev.apus.internal.sql.operator;

import static dev.apus.internal.sql.operator.JoinRules.LEFT;
import static dev.apus.internal.sql.operator.JoinRules.RIGHT;

import dev.apus.internal.sql.code.Tuple;
import dev.apus.internal.sql.physical.EventTime;
import dev.apus.internal.sql.physical.Operator;
import java.util.List;

/**
 * A join of rows that are close in event time. Pairs are given at once. A row is freed, and judged
 * by whether it has had a partner, when the watermark shows that no further one can come.
 */
final class IntervalJoinOperator {
  private final OperatorContext context;
  private final Operator.Band band;
  private final JoinRules rules;
  private final List<EventTime> expiries;
  private final List<SortedRows> sides;
  private final EarliestTimer timer;

  IntervalJoinOperator(OperatorContext context, Operator.EquiJoin join) {
    this.context = context;
    band = join.band().orElseThrow();
    rules = JoinRules.of(context, join);
    expiries = List.of(band.leftExpiry(), band.rightExpiry());
    sides =
        List.of(
            SortedRows.byTime(context, LEFT, band.left().column()),
            SortedRows.byTime(context, RIGHT, band.right().column()));
    timer =
        new EarliestTimer(
            context,
            () -> {
              expire(LEFT);
              expire(RIGHT);
            });
  }

  void setUp() {
    context.onTimelyRow(LEFT, row -> take(LEFT, row, band.lower(), band.upper()));
    context.onTimelyRow(RIGHT, row -> take(RIGHT, row, -band.upper(), -band.lower()));
  }

  private void take(int side, Tuple row, long lower, long upper) {
    if (rules.hasNullKey(row)) {
      rules.judge(side, row, /* hasPartner= */ false, 1);
      return;
    }
    EventTime expiry = expiries.get(side);
    long time = row.getLong(expiry.column());
    int otherSide = LEFT + RIGHT - side;
    boolean hasPartner = false;
    for (StoredRow other : sides.get(otherSide).between(time + lower, time + upper)) {
      long later = Math.max(timeOf(side, row), timeOf(otherSide, other.row()));
      if (rules.pairAt(later, side, row, other.row(), other.weight())) {
        hasPartner = true;
        if (other.matches() == 0 && rules.tracks(otherSide)) {
          sides.get(otherSide).setMatches(other, 1);
        }
      }
    }
    sides.get(side).add(row, hasPartner ? 1 : 0);
    timer.fireBy(expiry.closing(time));
  }

  private long timeOf(int side, Tuple row) {
    EventTime time = side == LEFT ? band.left() : band.right();
    return time.closing(row.getLong(time.column()));
  }

  private void expire(int side) {
    SortedRows rows = sides.get(side);
    EventTime expiry = expiries.get(side);
    for (StoredRow stored : rows.between(Long.MIN_VALUE, context.closed(expiry))) {
      long time = expiry.closing(stored.row().getLong(expiry.column()));
      rules.judgeAt(time, side, stored.row(), stored.matches() > 0, stored.weight());
      rows.remove(stored);
    }
    rows.firstTime().ifPresent(time -> timer.fireBy(expiry.closing(time)));
  }
}
