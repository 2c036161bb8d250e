package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.console.JobConsole;
import dev.apus.samples.SilentSensors.Alarm;
import dev.apus.samples.SilentSensors.Report;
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

class SilentSensorsLogicTest {
  @RegisterExtension
  static final PipelineExtension APUS = PipelineExtension.of(SilentSensorsLogicTest::pipeline);

  private static final int SEEDS = 20;

  @Test
  void anAlarmComesOnceOtherSensorsShowThatTheSilenceHasPassed(PipelineDriver driver) {
    TestInput<Report> reports = driver.input("input", Report.class);
    TestOutput<Alarm> alarms = driver.output("output", Alarm.class);

    reports.send(new Report("attic", at(0)), new Report("roof", at(1)), new Report("roof", at(9)));
    assertThat(alarms.takeNew()).isEmpty();
    reports.send(new Report("roof", at(15)));
    assertThat(alarms.takeNew()).containsExactly(new Alarm("attic", at(0), at(10)));

    reports.send(new Report("attic", at(5)));
    driver.endInput();
    assertThat(alarms.takeNew()).containsExactly(new Alarm("roof", at(15), at(25)));
    assertThat(driver.output("output-late", Report.class).records())
        .containsExactly(new Report("attic", at(5)));
  }

  @Test
  void faultsChangeNothing() {
    List<Report> steady =
        IntStream.range(0, 20).mapToObj(i -> new Report("roof", at(5 * i))).toList();
    List<Report> sparse =
        IntStream.range(0, 5).mapToObj(i -> new Report("attic", at(20 * i))).toList();
    try (PipelineDriver run =
        FaultCheck.of(SilentSensorsLogicTest::pipeline).input("input", steady, sparse).run(SEEDS)) {
      assertThat(run.output("output", Alarm.class).records())
          .hasSize(6)
          .containsOnlyOnce(new Alarm("roof", at(95), at(105)));
    }
  }

  private static Pipeline pipeline() {
    return JobConsole.pipelineOf(new SilentSensors(), "--silence", "10m", "--max-delay", "0s");
  }

  private static Instant at(int minute) {
    return Instant.EPOCH.plus(Duration.ofMinutes(minute));
  }
}
