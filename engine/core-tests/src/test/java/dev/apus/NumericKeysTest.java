package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Numbers take a shortcut to their key's word, which must lead where their bytes do. */
class NumericKeysTest {
  @Test
  void everyWidthOfNumberIsFoundAgainAsItsOwnKey() {
    Set<Long> keys = new HashSet<>();
    for (int bit = 0; bit < Long.SIZE; bit++) {
      for (long near = -1; near <= 1; near++) {
        keys.add((1L << bit) + near);
        keys.add(-(1L << bit) + near);
      }
    }
    Pipeline pipeline = Pipeline.named("numbers").parallelism(3);
    DataStream<Long> numbers =
        pipeline.source("numbers", ListSource.of(Codec.LONG, List.copyOf(keys)));
    Jobs.count(numbers.keyBy(number -> number, Codec.LONG));
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.await();
    simulation.restart();

    assertThat(simulation.scan("count", Jobs.COUNT, Codec.LONG))
        .isEqualTo(keys.stream().collect(Collectors.toMap(key -> key, key -> 1L)));
  }

  @Test
  void aTurnWithManyKeysGivesEachItsOwnRecords() {
    List<Integer> numbers =
        IntStream.range(0, 60_000).map(i -> i * 7919 % 20_000 - 10_000).boxed().toList();
    Pipeline pipeline = Pipeline.named("numbers").parallelism(1);
    Jobs.count(
        pipeline
            .source("numbers", ListSource.of(Codec.INT, numbers))
            .keyBy(number -> number, Codec.INT));
    Simulation simulation = Simulation.calm().start(pipeline);
    simulation.await();

    assertThat(simulation.scan("count", Jobs.COUNT, Codec.INT))
        .isEqualTo(
            numbers.stream().collect(Collectors.groupingBy(key -> key, Collectors.counting())));
  }
}
