package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.internal.model.graph.PartitionAssignment;
import dev.apus.internal.simulation.PipelineGraphs;
import dev.apus.internal.simulation.Simulation;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AssignedPartitionsTest {
  private static final int PARTITIONS = 5;
  private static final int RECORDS_EACH = 200;

  /** The later starts bring another deal, as they would once the partitions' sizes have changed. */
  @Test
  void eachRecordIsReadOnceThroughCrashesAndRescales() {
    Simulation.forSeeds(
        20,
        faulty -> {
          Results<Integer> numbers = new Results<>(Codec.INT);
          PartitionAssignment assignment = PartitionAssignment.of(List.of("p3", "p0", "p2"));
          for (int parallelism : new int[] {2, 3, 2}) {
            Pipeline pipeline = Pipeline.named("dealt").keyGroups(8).parallelism(parallelism);
            pipeline.source("numbers", source()).sink("all", numbers.sink());
            faulty
                .start(PipelineGraphs.of(pipeline).withAssignments(Map.of("numbers", assignment)))
                .runFor(faulty.random().nextInt(200));
            assignment = PartitionAssignment.of(List.of("p4", "p3"));
          }
          faulty.await();

          assertThat(numbers.records().stream().sorted())
              .isEqualTo(IntStream.range(0, PARTITIONS * RECORDS_EACH).boxed().toList());
        });
  }

  private static ListSource<Integer> source() {
    ListSource<Integer> source = ListSource.bounded(Codec.INT);
    for (int i = 0; i < PARTITIONS; i++) {
      source.add(
          "p" + i, IntStream.range(i * RECORDS_EACH, (i + 1) * RECORDS_EACH).boxed().toList());
    }
    return source;
  }
}
