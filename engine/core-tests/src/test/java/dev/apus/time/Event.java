package dev.apus.time;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.support.ListSource;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** What the tests of time send. */
record Event(String key, long time, int id) {
  static final Codec<Event> CODEC = Codec.ofRecord(Event.class);

  /** Reads text such as {@code a@5 b@-3}. */
  static List<Event> parse(String text) {
    return Stream.of(text.split(" "))
        .map(one -> one.split("@"))
        .map(parts -> new Event(parts[0], Long.parseLong(parts[1]), 0))
        .toList();
  }

  static KeyedStream<String, Event> keyed(
      Pipeline pipeline, String name, ListSource<Event> source, long maxDelay) {
    return keyed(
        pipeline, name, source, Watermarks.ofMillis(Event::time, Duration.ofMillis(maxDelay)));
  }

  static KeyedStream<String, Event> keyed(
      Pipeline pipeline, String name, ListSource<Event> source, Watermarks<Event> strategy) {
    return pipeline.source(name, source).watermarks(strategy).keyBy(Event::key, Codec.STRING);
  }

  static String show(String key, Window window, Object value) {
    return key
        + " ["
        + window.start().toEpochMilli()
        + ","
        + window.end().toEpochMilli()
        + ") "
        + value;
  }
}
