package dev.apus.internal.execution.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ExpiriesTest {
  @Test
  void itCountsWhatALoopDoesWhicheverWayTimeGoes() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<Object> entries =
          new ArrayList<>(random.longs(random.nextInt(5), 0, 20).boxed().toList());
      Expiries expiries = new Expiries(entries, entry -> (Long) entry);
      for (int step = 0; step < 100; step++) {
        Object removed =
            entries.isEmpty() || random.nextBoolean()
                ? null
                : entries.remove(random.nextInt(entries.size()));
        Long added = random.nextInt(4) == 0 ? null : random.nextLong(20);
        if (added != null) {
          entries.add(added);
        }
        expiries.replace(removed, added);
        long time = random.nextInt(20) == 0 ? Long.MAX_VALUE : random.nextLong(-1, 21);
        assertThat(expiries.liveAt(time))
            .as("seed %d", seed)
            .isEqualTo(entries.stream().filter(entry -> time < (Long) entry).count());
      }
    }
  }
}
