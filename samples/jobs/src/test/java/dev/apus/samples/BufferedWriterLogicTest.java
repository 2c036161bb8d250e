package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.console.JobConsole;
import dev.apus.samples.BufferedWriter.Reading;
import dev.apus.samples.BufferedWriter.Row;
import dev.apus.testkit.FaultCheck;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.PipelineExtension;
import dev.apus.testkit.TestInput;
import dev.apus.testkit.TestOutput;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BufferedWriterLogicTest {
  @RegisterExtension
  static final PipelineExtension APUS = PipelineExtension.of(BufferedWriterLogicTest::pipeline);

  private static final int SEEDS = 20;

  private static final long HOUR = Duration.ofHours(1).toMillis();

  @Test
  void aBatchIsWrittenWhenItIsFullOrTheInputEnds(PipelineDriver driver) {
    TestInput<Reading> readings = driver.input("input", Reading.class);
    TestOutput<Row> rows = driver.output("output", Row.class);

    readings.send(reading(1), reading(2));
    assertThat(rows.takeNew()).isEmpty();
    readings.send(reading(3), reading(4));
    assertThat(rows.takeNew())
        .allMatch(row -> row.batch() == 3)
        .extracting(Row::time)
        .containsExactly(1L, 2L, 3L);
    driver.endInput();
    assertThat(rows.takeNew())
        .allMatch(row -> row.batch() == 1)
        .extracting(Row::time)
        .containsExactly(4L);
  }

  @Test
  void theEndOfAnHourWritesWhatIsThere(PipelineDriver driver) {
    driver.input("input", Reading.class).send(reading(1), reading(HOUR + 1));

    assertThat(driver.output("output", Row.class).records())
        .extracting(Row::time)
        .containsExactly(1L, HOUR + 1);
  }

  @Test
  void faultsMayChangeTheBatchesButNotTheReadings() {
    List<Reading> readings =
        IntStream.range(0, 30).mapToObj(i -> new Reading("s" + i % 4, i * HOUR / 7, i)).toList();
    try (PipelineDriver run =
        FaultCheck.of(BufferedWriterLogicTest::pipeline)
            .input("input", readings)
            .comparing(
                "output",
                Row.class,
                row -> new Reading(row.sensor(), row.time(), row.temperature()))
            .run(SEEDS)) {
      assertThat(run.output("output", Row.class).records())
          .extracting(Row::time)
          .containsExactlyInAnyOrderElementsOf(readings.stream().map(Reading::time).toList());
    }
  }

  private static Pipeline pipeline() {
    return JobConsole.pipelineOf(new BufferedWriter(), "--size", "3");
  }

  private static Reading reading(long time) {
    return new Reading("attic", time, 20);
  }
}
