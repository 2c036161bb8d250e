package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.console.JobConsole;
import dev.apus.samples.MinTemperature.Lowest;
import dev.apus.samples.MinTemperature.Reading;
import dev.apus.samples.MinTemperature.Row;
import dev.apus.state.States;
import dev.apus.testkit.FaultCheck;
import dev.apus.testkit.PipelineDriver;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MinTemperatureLogicTest {
  private static final int SEEDS = 20;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachReadingGivesItsSensorsLowestSoFar(boolean swift) {
    try (PipelineDriver driver = PipelineDriver.start(pipeline(swift))) {
      driver
          .input("input", Reading.class)
          .send(
              new Reading("attic", 7),
              new Reading("roof", 9),
              new Reading("attic", 8),
              new Reading("attic", -1));

      assertThat(driver.output("output", Row.class).records())
          .containsExactly(
              new Row("attic", 1, 7),
              new Row("roof", 1, 9),
              new Row("attic", 2, 7),
              new Row("attic", 3, -1));
      assertThat(
              driver.query(
                  "minimum",
                  States.reducing("lowest", Codec.ofRecord(Lowest.class), Lowest::merge),
                  "attic"))
          .contains(new Lowest(3, -1));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void faultsChangeNothing(boolean swift) {
    List<Reading> readings =
        IntStream.range(0, 30).mapToObj(i -> new Reading("s" + i % 3, -i)).toList();
    try (PipelineDriver run =
        FaultCheck.of(() -> pipeline(swift)).input("input", readings).run(SEEDS)) {
      assertThat(run.output("output", Row.class).records())
          .hasSize(30)
          .contains(new Row("s2", 10, -29));
    }
  }

  private static Pipeline pipeline(boolean swift) {
    return JobConsole.pipelineOf(new MinTemperature(), "--swift=" + swift);
  }
}
