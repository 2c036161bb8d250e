package dev.apus.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A long list is packed, which nobody may notice. */
class LongListTest {
  private static final ListSpec<Integer> LIST = States.list("list", Codec.INT);

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void itKeepsItsOrderWhereverCommitsAndBlocksFall(boolean swift) {
    Rig<ListState<Integer>, List<Integer>> rig = new Rig<>(swift, LIST);
    List<Integer> expected = new ArrayList<>();
    for (int count : new int[] {1000, 24, 1, 3000, 1023, 2, 1024}) {
      List<Integer> more =
          IntStream.range(expected.size(), expected.size() + count).boxed().toList();
      expected.addAll(more);
      assertThat(
              rig.read(
                  list -> {
                    list.addAll(more);
                    return list.size() + " " + list.get();
                  }))
          .isEqualTo(expected.size() + " " + expected);
    }
    rig.rescaled();
    assertThat(rig.scan()).containsOnly(Map.entry(Rig.KEY, expected));
  }

  @Test
  void aFailedCallTakesBackWhatItHadPacked() {
    Rig<ListState<Integer>, List<Integer>> rig = new Rig<>(false, LIST);
    List<Integer> first = IntStream.range(0, 1500).boxed().toList();
    rig.write(list -> list.addAll(first));
    AtomicBoolean failed = new AtomicBoolean();
    rig.write(
        list -> {
          if (!failed.getAndSet(true)) {
            list.addAll(Collections.nCopies(5000, -1));
            throw new IllegalStateException("once");
          }
          list.add(1500);
        });
    assertThat(rig.scan())
        .containsOnly(Map.entry(Rig.KEY, IntStream.rangeClosed(0, 1500).boxed().toList()));
  }
}
