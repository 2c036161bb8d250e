package dev.apus.benchmarks.lengths;

import dev.apus.benchmarks.lengths.Inputs.Order;
import dev.apus.benchmarks.lengths.Inputs.Payment;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.JoinWindows;

/** As {@link ApusJoin}. Its argument is a broker that has the topics. */
@SuppressWarnings("FutureReturnValueIgnored") // A lost send shows as a missing result.
public class StreamsJoin {
  public static void main(String[] arguments) {
    StreamsBuilder builder = new StreamsBuilder();
    // The grace is for one topic being read ahead of the other.
    builder.<String, Order>stream("orders")
        .join(
            builder.<String, Payment>stream("payments"),
            (order, payment) -> order.item() + " " + payment.cents(),
            JoinWindows.ofTimeDifferenceAndGrace(Duration.ofHours(1), Duration.ofDays(1)))
        .foreach((id, text) -> System.out.println(text));

    Properties settings = Peers.newProperties(arguments[0]);
    settings.putAll(Map.of("application.id", "join", "processing.guarantee", "exactly_once_v2"));
    new KafkaStreams(builder.build(), settings).start();
    var producer = new KafkaProducer<String, Object>(settings);
    Inputs.ORDERS.forEach(
        o -> producer.send(new ProducerRecord<>("orders", null, o.time(), o.id(), o)));
    Inputs.PAYMENTS.forEach(
        p -> producer.send(new ProducerRecord<>("payments", null, p.time(), p.order(), p)));
  }
}
