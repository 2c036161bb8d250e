package dev.apus.benchmarks.tables;

import dev.apus.benchmarks.workload.Generator;
import dev.apus.localkafka.LocalKafka;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Function;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.KTable;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;

/** Runs a query on Kafka Streams, from full topics on a broker in this JVM, to no topic. */
final class StreamsTables {
  private static final int EDIT_BYTES = 3 * Long.BYTES;

  private StreamsTables() {}

  /** Runs until the result is that of a batch computation. A wrong one ends as a run that hangs. */
  static void run(TableTrial trial, Path folder) throws Exception {
    long expected = trial.query.expected(trial.edits);
    try (LocalKafka broker = LocalKafka.start()) {
      StreamsBuilder builder = new StreamsBuilder();
      Serde<Edit> edits = serde(trial);
      Function<Edits.Input, KTable<Long, Edit>> tables =
          input -> builder.table(fill(broker, trial, input), Consumed.with(Serdes.Long(), edits));
      KTable<Long, Edit> orders = tables.apply(Edits.Input.ORDERS);
      KTable<Long, Long> hashes =
          trial.query == TableQuery.JOIN
              ? orders.join(
                  tables.apply(Edits.Input.CUSTOMERS),
                  (Edit order) -> order.parent(),
                  (order, customer) ->
                      TableQuery.hashOf(order.id(), customer.parent(), order.amount()))
              : orders
                  .groupBy(
                      (id, order) -> KeyValue.pair(order.parent(), order.amount()),
                      Grouped.with(Serdes.Long(), Serdes.Long()))
                  .reduce(
                      Long::sum,
                      (sum, amount) -> sum - amount,
                      Materialized.with(Serdes.Long(), Serdes.Long()))
                  .mapValues((customer, sum) -> TableQuery.hashOf(customer, sum, 0));
      AtomicLongArray shown = new AtomicLongArray(Edits.ORDERS);
      hashes
          .toStream()
          .foreach(
              (key, hash) -> {
                long now = hash == null ? 0 : hash;
                trial.publish(now - shown.getAndSet(key.intValue(), now));
              });
      try (KafkaStreams streams = new KafkaStreams(builder.build(), settings(broker, folder))) {
        streams.start();
        while (trial.published() != expected) {
          Thread.sleep(50);
        }
      }
    }
  }

  private static Properties settings(LocalKafka broker, Path folder) {
    Properties settings = new Properties();
    settings.putAll(broker.settings());
    settings.put("application.id", "tables");
    settings.put("state.dir", folder.toString());
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("num.stream.threads", Generator.PARTITIONS);
    settings.put("commit.interval.ms", 1000);
    settings.put("statestore.cache.max.bytes", 256 << 20);
    settings.put(
        "dsl.store.suppliers.class", BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class);
    settings.put("topology.optimization", "all");
    settings.put("batch.size", 256 << 10);
    settings.put("max.poll.records", 8192);
    settings.put("retry.backoff.ms", 10);
    return settings;
  }

  /** Returns a new topic that has all the changes of a table. */
  @SuppressWarnings("FutureReturnValueIgnored") // A lost record would keep the run from ending.
  private static String fill(LocalKafka broker, TableTrial trial, Edits.Input input) {
    String topic = broker.newTopic(Generator.PARTITIONS);
    Map<String, Object> settings = broker.settings();
    settings.put("batch.size", 256 << 10);
    try (KafkaProducer<Long, Edit> producer =
        new KafkaProducer<>(settings, new LongSerializer(), serde(trial).serializer())) {
      for (long index = 0; index < trial.edits.countOf(input); index++) {
        for (int partition = 0; partition < Generator.PARTITIONS; partition++) {
          Edit edit = trial.edits.get(input, partition, index);
          producer.send(new ProducerRecord<>(topic, edit.id(), edit.isDelete() ? null : edit));
        }
      }
    }
    return topic;
  }

  /** The trial begins when the first change is read. */
  @SuppressWarnings("NullAway") // Kafka passes null for a tombstone, and takes it back.
  private static Serde<Edit> serde(TableTrial trial) {
    return Serdes.serdeFrom(
        (topic, edit) ->
            edit == null
                ? null
                : ByteBuffer.allocate(EDIT_BYTES)
                    .putLong(edit.id())
                    .putLong(edit.parent())
                    .putLong(edit.amount())
                    .array(),
        (topic, bytes) -> {
          trial.begin();
          ByteBuffer in = bytes == null ? null : ByteBuffer.wrap(bytes);
          return in == null ? null : new Edit(in.getLong(), in.getLong(), in.getLong());
        });
  }
}
