package dev.apus.internal.execution.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.internal.sharding.KeyWords;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class KeyRunsTest {
  /** The word of some long keys, as if their hashes had collided. */
  private static final long SHARED_WORD = 0x1234_08FFL;

  private final SplittableRandom random = new SplittableRandom(1);
  private final KeyRuns runs = new KeyRuns();

  @Test
  void turnsOfAnySizeAreGroupedAsALinkedMapGroupsThem() {
    for (int keys : new int[] {1, 40_000, 3, 3, 3, 1_500, 40_000, 10}) {
      Map<String, List<Integer>> expected = new LinkedHashMap<>();
      int records = 0;
      while (records < 2 * keys + 100) {
        records += addBatch(keys, records, expected);
      }
      int[] places = runs.sort();
      int[] order = new int[records];
      for (int index = 0; index < records; index++) {
        order[places[index]] = index;
      }

      assertThat(grouped(order)).isEqualTo(List.copyOf(expected.entrySet()));
      runs.clear();
    }
  }

  private int addBatch(int keys, int first, Map<String, List<Integer>> expected) {
    long[] words = new long[random.nextInt(300)];
    byte[][] longKeys = new byte[words.length][];
    boolean lacksAKey = false;
    for (int i = 0; i < words.length; i++) {
      int number = random.nextInt(keys);
      if (random.nextInt(200) == 0) {
        words[i] = KeyWords.NULL;
        lacksAKey = true;
        continue;
      }
      String key = (number % 2 == 0 ? "" : "a longer key ") + number;
      byte[] bytes = key.getBytes(StandardCharsets.UTF_8);
      words[i] = number % 2 == 1 && number < 9 ? SHARED_WORD : KeyWords.word(bytes, bytes.length);
      longKeys[i] = KeyWords.isLong(words[i]) ? bytes : null;
      expected.computeIfAbsent(key, unused -> new ArrayList<>()).add(first + i);
    }
    assertThat(runs.add(words, longKeys, words.length)).isEqualTo(lacksAKey);
    return words.length;
  }

  private List<Map.Entry<String, List<Integer>>> grouped(int[] order) {
    List<Map.Entry<String, List<Integer>>> grouped = new ArrayList<>();
    for (int run = 1; run <= runs.count(); run++) {
      byte[] key = KeyWords.bytes(runs.words[run], runs.longKeys[run]);
      grouped.add(
          Map.entry(
              new String(key, StandardCharsets.UTF_8),
              Arrays.stream(order, runs.endOf(run - 1), runs.endOf(run)).boxed().toList()));
    }
    return grouped;
  }
}
