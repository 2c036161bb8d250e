package dev.apus.benchmarks.lengths;

import static org.apache.kafka.streams.StoreQueryParameters.fromNameAndType;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.QueryableStoreTypes;

/** As {@link ApusLowest}. Its argument is a broker that has the topic. */
@SuppressWarnings("FutureReturnValueIgnored") // A lost send shows as a missing result.
public class StreamsLowest {
  record Low(long count, double min) implements Serializable {}

  public static void main(String[] arguments) throws InterruptedException {
    StreamsBuilder builder = new StreamsBuilder();
    builder.<String, Double>stream("temperatures")
        .groupByKey()
        .aggregate(
            () -> new Low(0, Double.MAX_VALUE),
            (sensor, next, low) -> new Low(low.count() + 1, Math.min(low.min(), next)),
            Materialized.as("lows"));

    Properties settings = Peers.newProperties(arguments[0]);
    settings.putAll(Map.of("application.id", "lowest", "processing.guarantee", "exactly_once_v2"));
    try (var streams = new KafkaStreams(builder.build(), settings);
        var producer = new KafkaProducer<String, Double>(settings)) {
      streams.start();
      List.of(9.0, 7.0, 8.0)
          .forEach(t -> producer.send(new ProducerRecord<>("temperatures", "attic", t)));
      var lows = fromNameAndType("lows", QueryableStoreTypes.<String, Low>keyValueStore());
      Low low = null;
      while (low == null || low.count() < 3) {
        Thread.sleep(10);
        low =
            streams.state() == KafkaStreams.State.RUNNING ? streams.store(lows).get("attic") : null;
      }
      System.out.println(low);
    }
  }
}
