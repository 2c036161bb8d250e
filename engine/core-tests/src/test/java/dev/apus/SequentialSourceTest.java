package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.Results;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A source whose partitions make one sequence. */
class SequentialSourceTest {
  private static final int LENGTH = 300;

  /** Counts on from each partition to the next. */
  private record Counting(List<String> partitions) implements Source<Long, Long> {
    @Override
    public Codec<Long> codec() {
      return Codec.LONG;
    }

    @Override
    public Codec<Long> positionCodec() {
      return Codec.LONG;
    }

    @Override
    public boolean isBounded() {
      return false;
    }

    @Override
    public boolean isSequential() {
      return true;
    }

    @Override
    public SourceReader<Long, Long> open(String partition, @Nullable Long position) {
      long first = (long) LENGTH * partitions.indexOf(partition);
      return new SourceReader<>() {
        private long next = position == null ? 0 : position;

        @Override
        public Status read(SourceOutput<Long> out) {
          for (; next < LENGTH && out.wantsMore(); next++) {
            out.emit(first + next, next);
          }
          return next < LENGTH ? Status.MORE : Status.CAUGHT_UP;
        }

        @Override
        public Long position() {
          return next;
        }
      };
    }
  }

  private final Counting counting = new Counting(List.of("c", "a", "d", "b"));

  @Test
  void aKeyGetsItsRecordsInTheOrderOfThePartitionsUnderFaults() {
    Simulation.forSeeds(
        10,
        simulation -> {
          Pipeline pipeline = Pipeline.named("counts").parallelism(3);
          Results<Long> results = new Results<>(Codec.LONG);
          pipeline
              .source("numbers", counting)
              .map("same", Codec.LONG, number -> number)
              .keyBy(number -> 0L, Codec.LONG)
              .reduce("last", (older, newer) -> newer)
              .sink("out", results.sink());

          simulation.start(pipeline).runUntil(() -> results.size() == 4 * LENGTH);

          assertThat(results.records()).isEqualTo(LongStream.range(0, 4 * LENGTH).boxed().toList());
        });
  }

  @Test
  void itIsRefusedSeveralSubtasks() {
    SourceStream<Long> numbers = Pipeline.named("counts").source("numbers", counting);

    assertThatThrownBy(() -> numbers.parallelism(2))
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll("'numbers'", "in order", "Remove its parallelism");
  }
}
