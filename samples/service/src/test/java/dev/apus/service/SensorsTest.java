package dev.apus.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.files.Csv;
import dev.apus.testkit.PipelineDriver;
import java.nio.file.Path;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class SensorsTest {
  @Test
  void theOriginalCountsAFaultAsATemperatureAndTheCorrectedDoesNot() {
    assertThat(totalOf(Sensors.original())).isEqualTo(new Sensors.Total(3, -969));
    assertThat(totalOf(Sensors.corrected(Csv.read(Path.of("unread"), Sensors.Reading.class))))
        .isEqualTo(new Sensors.Total(2, 30));
  }

  private static Sensors.Total totalOf(Sensors sensors) {
    try (PipelineDriver driver = PipelineDriver.start(sensors.pipeline())) {
      DoubleStream.of(10, -999, 20)
          .forEach(
              degrees ->
                  driver
                      .input(Sensors.INBOX, Sensors.Reading.class)
                      .send(new Sensors.Reading("attic", degrees)));
      return driver.query(Sensors.STEP, Sensors.TOTAL, "attic").orElseThrow();
    }
  }
}
