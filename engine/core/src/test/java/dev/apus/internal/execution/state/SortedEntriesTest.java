package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedEntriesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void itActsAsATreeMapWhileItGrowsAndShrinks(int seed) {
    Random random = new Random(seed);
    SortedEntries entries = new SortedEntries();
    NavigableMap<byte[], Object> model = new TreeMap<>(Arrays::compareUnsigned);
    for (int step = 0; step < 20_000; step++) {
      byte[] drawn = bytes(random, random.nextInt(100) == 0 ? 600 : seed % 2 == 0 ? 3 : 7);
      // Keys that begin alike are told apart by more than their prefix.
      Arrays.fill(drawn, 0, seed % 2 == 0 ? 0 : Math.min(5, drawn.length), (byte) (seed * 60));
      boolean removes = random.nextInt(10) < (step / 5000 % 2 == 0 ? 2 : 9);
      byte[] key = removes ? requireNonNullElse(model.ceilingKey(drawn), drawn) : drawn;
      Object value = removes ? null : random.nextInt(4) == 0 ? (Object) step : bytes(random, 300);
      assertThat(entries.set(key, value))
          .isEqualTo(value == null ? model.remove(key) : model.put(key, value));
      assertThat(entries.get(drawn)).isEqualTo(model.get(drawn));
      assertThat(entries.size()).isEqualTo(model.size());
      if (step % 500 == 0) {
        List<String> visited = new ArrayList<>();
        entries.visitFrom(drawn, (k, v) -> visited.add(text(k) + text(v)));
        assertThat(visited)
            .isEqualTo(
                model.tailMap(drawn).entrySet().stream()
                    .map(entry -> text(entry.getKey()) + text(entry.getValue()))
                    .toList());
      }
    }
    model.keySet().forEach(key -> entries.set(key, null));
    assertThat(entries.weigh(100)).isEqualTo(new SortedEntries().weigh(100));
  }

  private static byte[] bytes(Random random, int longest) {
    byte[] bytes = new byte[random.nextInt(longest + 1)];
    random.nextBytes(bytes);
    return bytes;
  }

  private static String text(Object value) {
    return " " + (value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value);
  }
}
