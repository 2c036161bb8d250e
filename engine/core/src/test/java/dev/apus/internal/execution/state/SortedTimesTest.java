package dev.apus.internal.execution.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedTimesTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTimelineAgreesWithATreeMap(boolean isFlat) {
    Random random = new Random(1);
    Codec<?> codec = isFlat ? Codec.INT : Codec.STRING;
    TimelineContent times =
        new TimelineContent(
            new StateSlot(StateDescriptor.of("panes", StateKind.TIMELINE, codec), 0, 0));
    TreeMap<Long, Object> expected = new TreeMap<>();
    for (int step = 0; step < 20_000; step++) {
      long time = step / 50 + random.nextInt(40);
      boolean fromFront = !expected.isEmpty() && random.nextInt(20) == 0;
      long target = fromFront ? expected.firstKey() : time;
      Object present = isFlat ? (Object) step : "at " + step;
      Object value = fromFront || random.nextInt(3) == 0 ? null : present;

      assertThat(times.set(target, value))
          .isEqualTo(value == null ? expected.remove(target) : expected.put(target, value));
      assertThat(times.ceiling(time)).isEqualTo(expected.headMap(time).size());
      assertThat(
              IntStream.range(0, times.size())
                  .mapToObj(i -> Map.entry(times.get(i), times.valueOf(times.get(i))))
                  .toList())
          .isEqualTo(List.copyOf(expected.entrySet()));
    }
  }
}
