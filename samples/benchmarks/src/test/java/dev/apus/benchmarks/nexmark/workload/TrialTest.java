package dev.apus.benchmarks.nexmark.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.apus.benchmarks.nexmark.workload.Row.Sales;
import dev.apus.benchmarks.nexmark.workload.Row.SalesChange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TrialTest {
  private static final Events EVENTS = new Events(7, 120_000);

  @ParameterizedTest
  @EnumSource
  void onlyTheRightRowsPassInAnyOrder(Query query) {
    List<Row> rows = rowsOf(query, EVENTS);
    Collections.shuffle(rows, new Random(1));
    assertThatNoException().isThrownBy(checkOf(query, rows));

    Row first = rows.remove(0);
    assertThatIllegalStateException().as("lost").isThrownBy(checkOf(query, rows));

    List<Row> others = rowsOf(query, new Events(8, EVENTS.count()));
    rows.add(others.stream().filter(row -> !row.equals(first)).findFirst().orElseThrow());
    assertThatIllegalStateException().as("wrong").isThrownBy(checkOf(query, rows));

    rows.set(rows.size() - 1, first);
    rows.add(first);
    assertThatIllegalStateException().as("repeated").isThrownBy(checkOf(query, rows));
  }

  @Test
  void anAverageMayTakeAnyUnbrokenWayToItsEnd() {
    List<Row> rows = rowsOf(Query.Q4, EVENTS);
    SalesChange whole = (SalesChange) rows.remove(0);
    Sales between = new Sales(1, 500);
    rows.add(new SalesChange(whole.category(), Sales.NONE, between));
    rows.add(new SalesChange(whole.category(), between, whole.after()));
    assertThatNoException().isThrownBy(checkOf(Query.Q4, rows));

    rows.set(rows.size() - 1, new SalesChange(whole.category(), between.plus(0, 1), whole.after()));
    assertThatIllegalStateException().isThrownBy(checkOf(Query.Q4, rows));
  }

  @Test
  void aPartitionContinuesFromAPosition() {
    Trial trial = new Trial(EVENTS);
    Trial.Cursor cursor = trial.open(1, 0);
    for (int i = 0; i < 77; i++) {
      cursor.next(Event.FORM);
    }
    assertThat(trial.open(1, cursor.position()).next(Event.FORM))
        .isEqualTo(cursor.next(Event.FORM))
        .isEqualTo(EVENTS.get(177));
  }

  private static List<Row> rowsOf(Query query, Events events) {
    List<Row> rows = new ArrayList<>();
    PlainQueries.run(query, events, rows::add);
    return rows;
  }

  private static ThrowingCallable checkOf(Query query, List<Row> rows) {
    RowTally tally = new RowTally();
    rows.forEach(tally::add);
    Trial trial = new Trial(EVENTS);
    trial.publish(tally.take());
    return () -> trial.verify(query);
  }
}
