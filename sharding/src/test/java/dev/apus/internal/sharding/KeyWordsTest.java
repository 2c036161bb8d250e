package dev.apus.internal.sharding;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class KeyWordsTest {
  @Property(seed = "1")
  void wordsKeepTheBytesAndTheirOrder(
      @ForAll @Size(max = 10) byte[] a, @ForAll @Size(max = 10) byte[] b) {
    assertThat(KeyWords.bytes(word(a), a)).isEqualTo(a);
    assertThat(word(a)).isNotEqualTo(KeyWords.NULL);
    assertThat(Integer.signum(KeyWords.compare(word(a), a, word(b), b)))
        .isEqualTo(Integer.signum(Arrays.compareUnsigned(a, b)));
  }

  @Property(seed = "1", tries = 200)
  void everyGroupHasOneOwnerAndEveryOwnerARange(
      @ForAll @IntRange(min = 1, max = KeyGroups.MAX) int count,
      @ForAll @IntRange(min = 1, max = KeyGroups.MAX) int wanted) {
    KeyGroups groups = new KeyGroups(count);
    int parallelism = Math.min(count, wanted);
    assertThat(groups.firstOf(parallelism, parallelism)).isEqualTo(count);
    assertThat(
            IntStream.range(0, parallelism)
                .filter(
                    subtask ->
                        groups.ownerOf(groups.firstOf(subtask, parallelism), parallelism) != subtask
                            || groups.ownerOf(
                                    groups.firstOf(subtask + 1, parallelism) - 1, parallelism)
                                != subtask))
        .isEmpty();
  }

  /** Stored state is found by its key group, so these may never change. */
  @Test
  void groupsAreFixed() {
    KeyGroups groups = new KeyGroups(KeyGroups.DEFAULT);
    assertThat(
            Stream.of("a", "seven77", "more than seven")
                .map(
                    key ->
                        groups.groupOf(KeyWords.hash(word(key.getBytes(StandardCharsets.UTF_8))))))
        .containsExactly(62, 354, 787);
  }

  private static long word(byte[] key) {
    return KeyWords.word(key, key.length);
  }
}
