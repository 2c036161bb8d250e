package dev.apus.service;

import dev.apus.DataStream;
import dev.apus.KeyedState;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.connector.Source;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.time.Duration;

/** One of the service's two pipelines, which keep each sensor's mean, and its handles. */
record Sensors(
    Pipeline pipeline,
    SourceStream<Sensors.Reading> readings,
    KeyedState<String, Sensors.Total> totals) {
  record Reading(String sensor, double temperature) {}

  record Total(long count, double sum) {
    Total plus(Total other) {
      return new Total(count + other.count, sum + other.sum);
    }
  }

  static final String JOB = "sensors";
  static final String INBOX = "readings";
  static final String STEP = "totals";
  static final ReducingSpec<Total> TOTAL = States.reducing("total", Total.class, Total::plus);

  /** What a sensor reports when it has failed to measure. */
  private static final double FAULT = -999;

  /** It has a mistake: it counts faults as temperatures. */
  static Sensors original() {
    Pipeline pipeline = Pipeline.named(JOB);
    SourceStream<Reading> readings = pipeline.inbox(INBOX, Reading.class, Duration.ofDays(7));
    return new Sensors(pipeline, readings, addUp(readings));
  }

  /** The same without the mistake, over what the first has journaled. */
  static Sensors corrected(Source<Reading, ?> history) {
    Pipeline pipeline = Pipeline.named("corrected");
    SourceStream<Reading> readings = pipeline.source(INBOX, history);
    return new Sensors(
        pipeline,
        readings,
        addUp(readings.filter("measured", reading -> reading.temperature() != FAULT)));
  }

  private static KeyedState<String, Total> addUp(DataStream<Reading> readings) {
    KeyedStream<String, Reading> bySensor = readings.keyBy(Reading::sensor);
    bySensor.swift(
        STEP,
        Reading.class,
        (context, out) -> {
          ReducingState<Total> total = context.register(TOTAL);
          return reading -> total.add(new Total(1, reading.temperature()));
        });
    return bySensor.state(TOTAL);
  }
}
