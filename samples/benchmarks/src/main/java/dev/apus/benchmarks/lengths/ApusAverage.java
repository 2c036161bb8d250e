package dev.apus.benchmarks.lengths;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.benchmarks.lengths.Inputs.Reading;
import dev.apus.connector.Sinks;
import dev.apus.time.Watermarks;
import dev.apus.time.Windows;
import java.nio.file.Path;
import java.time.Duration;

/** Prints each sensor's average for each hour, and runs until it is stopped. */
public class ApusAverage {
  public static void main(String[] arguments) {
    Pipeline pipeline = Pipeline.named("average");
    var readings = pipeline.inbox("readings", Reading.class);
    readings
        .watermarks(Watermarks.ofMillis(Reading::time, Duration.ZERO))
        .keyBy(Reading::sensor)
        .window(Windows.tumbling(Duration.ofHours(1)))
        .average("hourly", Reading::temperature)
        .map("text", String.class, r -> r.key() + " " + r.window().start() + " " + r.value())
        .sink(
            "print", Sinks.delivering(String.class, d -> d.records().forEach(System.out::println)));

    Job job = Engine.embedded(Path.of("state")).start(pipeline);
    Inputs.READINGS.forEach(readings.in(job)::sendAndWait);
    job.await();
  }
}
