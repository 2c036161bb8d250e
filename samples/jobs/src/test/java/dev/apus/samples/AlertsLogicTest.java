package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.console.JobConsole;
import dev.apus.samples.Alerts.Reading;
import dev.apus.samples.Alerts.Status;
import dev.apus.samples.Alerts.Threshold;
import dev.apus.testkit.FaultCheck;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.PipelineExtension;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AlertsLogicTest {
  @RegisterExtension
  static final PipelineExtension APUS = PipelineExtension.of(AlertsLogicTest::pipeline);

  private static final int SEEDS = 20;

  @Test
  void onlyCrossingTheThresholdIsReported(PipelineDriver driver) {
    driver.input("thresholds", Threshold.class).send(new Threshold("attic", 30));
    driver
        .input("input", Reading.class)
        .send(
            new Reading("attic", 30),
            new Reading("attic", 31),
            new Reading("attic", 35),
            new Reading("roof", 99),
            new Reading("attic", 20));

    assertThat(driver.output("output", Status.class).records())
        .containsExactly(new Status("attic", 31, 30, true), new Status("attic", 20, 30, false));
  }

  @Test
  void aNewThresholdJudgesTheLatestReadingAgain(PipelineDriver driver) {
    driver.input("input", Reading.class).send(new Reading("attic", 25), new Reading("roof", 25));
    driver
        .input("thresholds", Threshold.class)
        .send(new Threshold("attic", 20), new Threshold("attic", 26));

    assertThat(driver.output("output", Status.class).records())
        .containsExactly(new Status("attic", 25, 20, true), new Status("attic", 25, 26, false));
  }

  @Test
  void faultsChangeNothingWhicheverInputComesFirst() {
    try (PipelineDriver run =
        FaultCheck.of(AlertsLogicTest::pipeline)
            .input("input", IntStream.range(0, 10).mapToObj(i -> new Reading("s" + i, i)).toList())
            .input(
                "thresholds",
                IntStream.range(0, 10).mapToObj(i -> new Threshold("s" + i, 7)).toList())
            .run(SEEDS)) {
      assertThat(run.output("output", Status.class).records())
          .extracting(Status::sensor)
          .containsExactlyInAnyOrder("s8", "s9");
    }
  }

  private static Pipeline pipeline() {
    return JobConsole.pipelineOf(new Alerts());
  }
}
