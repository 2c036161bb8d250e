package dev.apus.service;

import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.time.Duration;

/** The service's two pipelines, which keep each sensor's mean. */
final class Sensors {
  record Reading(String sensor, double temperature) {}

  record Total(long count, double sum) {
    Total plus(Total other) {
      return new Total(count + other.count, sum + other.sum);
    }
  }

  static final String JOB = "sensors";
  static final String INBOX = "readings";
  static final String STEP = "totals";
  static final Codec<Reading> READING = Codec.ofRecord(Reading.class);
  static final ReducingSpec<Total> TOTAL =
      States.reducing("total", Codec.ofRecord(Total.class), Total::plus);

  /** What a sensor reports when it has failed to measure. */
  private static final double FAULT = -999;

  private Sensors() {}

  /** It has a mistake: it counts faults as temperatures. */
  static Pipeline original() {
    Pipeline pipeline = Pipeline.named(JOB);
    addUp(pipeline.inbox(INBOX, READING, Duration.ofDays(7)));
    return pipeline;
  }

  /** The same without the mistake, over what the first has journaled. */
  static Pipeline corrected(Source<Reading, ?> history) {
    Pipeline pipeline = Pipeline.named("corrected");
    addUp(
        pipeline
            .source(INBOX, history)
            .filter("measured", reading -> reading.temperature() != FAULT));
    return pipeline;
  }

  private static void addUp(DataStream<Reading> readings) {
    readings
        .keyBy(Reading::sensor, Codec.STRING)
        .<Reading>swift(
            STEP,
            READING,
            (context, out) -> {
              ReducingState<Total> total = context.register(TOTAL);
              return reading -> total.add(new Total(1, reading.temperature()));
            });
  }
}
