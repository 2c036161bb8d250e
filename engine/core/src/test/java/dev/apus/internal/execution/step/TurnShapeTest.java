package dev.apus.internal.execution.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnShapeTest {
  private static final int RECORDS = 1000;

  private final TurnShape shape = new TurnShape();

  @Test
  void runsThatHaveGrownLongAreFoundThoughNoKeyHasAnEntity() {
    sortedAmong(10, 1);
    sortedAmong(40, 20);

    assertThat(sortedAmong(100, 20)).isEqualTo(100);
  }

  @Test
  void shortRunsAreHardlyEverSorted() {
    assertThat(sortedAmong(1000, 1)).isBetween(1L, 40L);
  }

  /** Takes some turns whose runs have one length, and counts those that were sorted. */
  private long sortedAmong(int turns, int length) {
    return IntStream.range(0, turns).filter(turn -> take(length)).count();
  }

  private boolean take(int length) {
    boolean sorts = shape.favoursSorting();
    shape.note(RECORDS, sorts ? RECORDS : 0, sorts ? RECORDS / length : 0, 0);
    return sorts;
  }
}
