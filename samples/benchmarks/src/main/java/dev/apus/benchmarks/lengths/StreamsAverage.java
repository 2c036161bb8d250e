package dev.apus.benchmarks.lengths;

import static org.apache.kafka.streams.kstream.Suppressed.BufferConfig.unbounded;

import dev.apus.benchmarks.lengths.Inputs.Reading;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Suppressed;
import org.apache.kafka.streams.kstream.TimeWindows;

/** As {@link ApusAverage}. Its argument is a broker that has the topic. */
@SuppressWarnings("FutureReturnValueIgnored") // A lost send shows as a missing result.
public class StreamsAverage {
  record Mean(double sum, long count) implements Serializable {}

  public static void main(String[] arguments) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.<String, Reading>stream("readings")
        .groupByKey(Grouped.keySerde(Serdes.String()))
        .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofHours(1)))
        .aggregate(
            () -> new Mean(0, 0), (k, r, m) -> new Mean(m.sum + r.temperature(), m.count + 1))
        .suppress(Suppressed.untilWindowCloses(unbounded()))
        .toStream()
        .mapValues((w, m) -> w.key() + " " + w.window().startTime() + " " + m.sum / m.count)
        .foreach((window, text) -> System.out.println(text));

    Properties settings = Peers.newProperties(arguments[0]);
    settings.putAll(Map.of("application.id", "average", "processing.guarantee", "exactly_once_v2"));
    new KafkaStreams(builder.build(), settings).start();
    var producer = new KafkaProducer<String, Reading>(settings);
    Inputs.READINGS.forEach(
        r -> producer.send(new ProducerRecord<>("readings", null, r.time(), r.sensor(), r)));
  }
}
