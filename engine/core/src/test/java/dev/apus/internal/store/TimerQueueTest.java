package dev.apus.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.sharding.Keys;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Page;
import dev.apus.internal.state.StateAccess;
import dev.apus.internal.state.TimerContent;
import dev.apus.internal.state.TimerHandle;
import dev.apus.internal.state.TimerKind;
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
  private final StateAccess access = new StateAccess("step", () -> 0);
  private final TimerHandle timers = access.timers(TimerKind.EVENT);
  private final TimerQueue queue = new TimerQueue();
  private final NavigableSet<TimerContent> expected =
      new TreeSet<>(
          Comparator.comparingLong(TimerContent::earliest)
              .thenComparing(content -> content.cell.key(), Arrays::compareUnsigned));

  @Test
  void theFirstIsTheEarliestAndThenTheLeastKeyWhileTheQueueGrowsAndShrinks() {
    SplittableRandom random = new SplittableRandom(1);
    List<Cell> cells = IntStream.range(0, 600).mapToObj(TimerQueueTest::cell).toList();
    access.mode = StateAccess.Mode.WRITE;
    for (int round = 0; round < 5; round++) {
      for (int change = 0; change < 3_000; change++) {
        long time = random.nextInt(-3, 4);
        change(
            cells.get(random.nextInt(cells.size())),
            random.nextBoolean() ? () -> timers.set(time) : () -> timers.cancel(time));
      }
      assertThat(expected).hasSizeGreaterThan(300);
      while (!expected.isEmpty()) {
        TimerContent first = expected.first();
        change(first.cell, () -> timers.cancel(first.earliest()));
      }
    }
  }

  private void change(Cell cell, Runnable call) {
    if (cell.content(0) instanceof TimerContent before && before.size() > 0) {
      expected.remove(before);
    }
    access.current = cell;
    call.run();
    access.commit();
    if (cell.content(0) instanceof TimerContent after) {
      queue.update(after);
      if (after.size() > 0) {
        expected.add(after);
      }
    }
    assertThat(queue.first()).isSameAs(expected.isEmpty() ? null : expected.first());
  }

  /** Short and long keys, which interleave in the order of their bytes. */
  private static Cell cell(int number) {
    byte[] key =
        (number + (number % 3 == 0 ? " is a long key" : "")).getBytes(StandardCharsets.UTF_8);
    long word = Keys.word(key, key.length);
    Cell cell = new Cell(new Page(1, 0, 1), 0);
    cell.occupy(word, key);
    return cell;
  }
}
