package dev.apus.internal.execution.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.RowPage;
import dev.apus.internal.sharding.KeyWords;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TimerQueueTest {
  private final List<Cell> cells = IntStream.range(0, 600).mapToObj(TimerQueueTest::cell).toList();
  private final TimerQueue queue = new TimerQueue(cells::get);
  private final long[] times = new long[cells.size()];
  private final NavigableSet<Cell> expected =
      new TreeSet<>(
          Comparator.<Cell>comparingLong(cell -> times[cell.number])
              .thenComparing(Cell::key, Arrays::compareUnsigned));

  @Test
  void theFirstIsTheEarliestAndThenTheLeastKeyWhileTheQueueGrowsAndShrinks() {
    SplittableRandom random = new SplittableRandom(1);

    for (int round = 0; round < 5; round++) {
      for (int change = 0; change < 3_000; change++) {
        change(
            cells.get(random.nextInt(cells.size())),
            random.nextInt(4) == 0 ? null : random.nextLong(-3, 4));
      }
      assertThat(expected).hasSizeGreaterThan(300);
      while (!expected.isEmpty()) {
        change(expected.first(), null);
      }
    }
  }

  private void change(Cell cell, Long earliest) {
    expected.remove(cell);
    if (earliest == null) {
      queue.remove(cell);
    } else {
      times[cell.number] = earliest;
      expected.add(cell);
      queue.update(cell, earliest);
    }
    assertThat(queue.first()).isSameAs(expected.isEmpty() ? null : expected.first());
    assertThat(queue.firstTime())
        .isEqualTo(expected.isEmpty() ? Long.MAX_VALUE : times[expected.first().number]);
  }

  /** Short and long keys, which interleave in the order of their bytes. */
  private static Cell cell(int number) {
    byte[] key =
        (number + (number % 3 == 0 ? " is a long key" : "")).getBytes(StandardCharsets.UTF_8);
    long word = KeyWords.word(key, key.length);
    Cell cell = new Cell(new RowPage(1, 0, 1), number);
    cell.occupy(word, key);
    return cell;
  }
}
