package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Pipeline;
import dev.apus.console.JobConsole;
import dev.apus.samples.WindowStats.Reading;
import dev.apus.samples.WindowStats.Row;
import dev.apus.testkit.FaultCheck;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.PipelineExtension;
import dev.apus.testkit.TestInput;
import dev.apus.testkit.TestOutput;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WindowStatsLogicTest {
  @RegisterExtension
  static final PipelineExtension APUS = PipelineExtension.of(WindowStatsLogicTest::pipeline);

  private static final int SEEDS = 20;

  @Test
  void aWindowClosesOnceTheDelayHasPassed(PipelineDriver driver) {
    TestInput<Reading> readings = driver.input("input", Reading.class);
    TestOutput<Row> rows = driver.output("output", Row.class);

    readings.send(reading(1, 5), reading(11, 7), reading(9, 3));
    assertThat(rows.takeNew()).isEmpty();
    readings.send(reading(13, 8));
    assertThat(rows.takeNew()).containsExactly(new Row("attic", at(0), at(10), 2, 3, 5));

    readings.send(reading(2, 99));
    driver.endInput();
    assertThat(rows.takeNew()).containsExactly(new Row("attic", at(10), at(20), 2, 7, 8));
    assertThat(driver.output("output-late", Reading.class).records())
        .containsExactly(reading(2, 99));
  }

  @Test
  void aGapEndsASession() {
    try (PipelineDriver driver =
        PipelineDriver.start(
            JobConsole.pipelineOf(new WindowStats(), "--session", "5m", "--max-delay", "0s"))) {
      driver.input("input", Reading.class).send(reading(0, 1), reading(4, 2), reading(20, 3));

      assertThat(driver.output("output", Row.class).records())
          .containsExactly(new Row("attic", at(0), at(9), 2, 1, 2));
    }
  }

  @Test
  void optionsThatDoNotGoTogetherAreRefused() {
    assertThatThrownBy(
            () -> JobConsole.pipelineOf(new WindowStats(), "--session=5m", "--window=1h"))
        .hasMessage("Give --window or --session, not both.");
  }

  @Test
  void faultsChangeNothing() {
    List<Reading> readings = IntStream.range(0, 30).mapToObj(i -> reading(i, i)).toList();
    try (PipelineDriver run =
        FaultCheck.of(WindowStatsLogicTest::pipeline)
            .input("input", readings, readings)
            .run(SEEDS)) {
      assertThat(run.output("output", Row.class).records())
          .extracting(Row::count)
          .containsExactly(20L, 20L, 20L);
    }
  }

  private static Pipeline pipeline() {
    return JobConsole.pipelineOf(new WindowStats(), "--window", "10m", "--max-delay", "2m");
  }

  private static Reading reading(int minute, double value) {
    return new Reading("attic", at(minute), value);
  }

  private static Instant at(int minute) {
    return Instant.EPOCH.plus(Duration.ofMinutes(minute));
  }
}
