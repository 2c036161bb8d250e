package dev.apus.benchmarks.apus;

import dev.apus.Engine;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.kafka.Kafka;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.LongSerializer;

/** A running count of each key, from one topic to another. */
public final class ApusKafkaJob {
  private static final ReducingSpec<Long> COUNT = States.reducing("count", Codec.LONG, Long::sum);

  private ApusKafkaJob() {}

  public static AutoCloseable start(String brokers, String in, String out, Path folder) {
    Kafka kafka = Kafka.at(brokers);
    Pipeline pipeline = Pipeline.named("kafka-count").parallelism(Generator.PARTITIONS);
    pipeline
        .source(
            "in",
            kafka.read(
                List.of(in),
                LongDeserializer::new,
                LongDeserializer::new,
                Codec.LONG,
                ConsumerRecord::key))
        .keyBy(key -> key, Codec.LONG)
        .swift(
            "count",
            KeyValue.codec(Codec.LONG, Codec.LONG),
            (context, counts) -> {
              ReducingState<Long> count = context.register(COUNT);
              return key -> counts.emit(new KeyValue<>(key, count.add(1L)));
            })
        .sink(
            "out",
            kafka.write(
                LongSerializer::new,
                LongSerializer::new,
                (KeyValue<Long, Long> count) ->
                    new ProducerRecord<>(out, count.key(), count.value())));
    Engine engine = Engine.embedded(folder);
    engine.start(pipeline);
    return engine;
  }
}
