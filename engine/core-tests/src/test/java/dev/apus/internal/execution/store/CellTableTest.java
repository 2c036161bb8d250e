package dev.apus.internal.execution.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.sharding.KeyGroups;
import dev.apus.internal.simulation.MemorySpill;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CellTableTest {
  private static final int GROUPS = 2;

  /** Rows so wide that a page has few. */
  private final CellTable table =
      new CellTable(
          StoreResources.of(new KeyGroups(GROUPS), 0, 1, new MemoryBudget(0), MemorySpill::new),
          500,
          1);

  @Test
  void itHoldsWhatAMapDoesAsItGrowsAndShrinks() {
    Random random = new Random(1);
    Map<String, Integer> expected = new HashMap<>();
    for (int step = 0; step < 40_000; step++) {
      int number = random.nextInt(300);
      String name = number + (number % 3 == 0 ? " is a long key" : "");
      EncodedKey key = EncodedKey.of(name.getBytes(StandardCharsets.UTF_8));
      Cell cell = table.get(key.word(), key.longKey());
      assertThat(cell == null ? null : cell.content(0)).isEqualTo(expected.get(name));

      boolean isGrowing = step / 4000 % 2 == 0;
      if (cell == null && isGrowing) {
        Cell added = table.add(key.word(), key.longKey());
        assertThat(added.isEmpty() && !added.hasChanged() && added.weight() == 0).isTrue();
        assertThat(added.number).as("rows are used again").isLessThanOrEqualTo(expected.size());
        added.setContent(0, step);
        added.setWeight(step);
        expected.put(name, step);
      } else if (cell != null && (!isGrowing || random.nextInt(4) == 0)) {
        table.remove(cell);
        expected.remove(name);
      }
      assertThat(table.cellsOf(0).size() + table.cellsOf(1).size()).isEqualTo(expected.size());
    }
  }

  @Test
  void longKeysWithOneWordAreToldApart() {
    long word = EncodedKey.of(new byte[9]).word();
    table.add(word, new byte[9]).setContent(0, "first");
    byte[] other = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    assertThat(table.get(word, other)).isNull();

    table.add(word, other).setContent(0, "second");
    table.remove(table.get(word, new byte[9]));
    assertThat(table.get(word, other).content(0)).isEqualTo("second");
    assertThat(table.get(word, new byte[9])).isNull();
  }

  @Test
  void theFieldsThatShareAWordLeaveEachOtherAlone() {
    Cell cell = table.add(EncodedKey.of(new byte[1]).word(), null);
    long epoch = (1L << 40) - 1;
    cell.setWeight(Integer.MAX_VALUE);
    cell.setLastChange(epoch);
    cell.set(Cell.UNSETTLED, false);

    assertThat(cell.is(Cell.HAS_ENTITY | Cell.AWAITS_RUN | Cell.UNSETTLED)).isFalse();
    assertThat(cell.weight()).isEqualTo(Integer.MAX_VALUE);
    assertThat(cell.lastChangeUpTo(epoch + 1000)).isEqualTo(epoch);
    assertThat(cell.lastChangeUpTo(epoch + (1L << 30))).isGreaterThanOrEqualTo(epoch);
  }
}
