package dev.apus.benchmarks.lengths;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import java.nio.file.Path;
import java.util.List;

/** The README's program. */
public class ApusLowest {
  record Reading(String sensor, double temperature) {}

  record Low(long count, double min) {}

  public static void main(String[] arguments) {
    Pipeline pipeline = Pipeline.named("lowest");
    var readings = pipeline.inbox("readings", Reading.class);
    var lows =
        readings
            .keyBy(Reading::sensor)
            .fold(
                "lows",
                new Low(0, Double.MAX_VALUE),
                (low, next) -> new Low(low.count() + 1, Math.min(low.min(), next.temperature())));

    try (Engine engine = Engine.embedded(Path.of("state"))) {
      Job job = engine.start(pipeline);
      List.of(9.0, 7.0, 8.0).forEach(t -> readings.in(job).sendAndWait(new Reading("attic", t)));
      job.catchUpAndWait();
      System.out.println(lows.in(job).get("attic").orElseThrow());
    }
  }
}
