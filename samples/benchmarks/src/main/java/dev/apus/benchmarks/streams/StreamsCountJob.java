package dev.apus.benchmarks.streams;

import dev.apus.benchmarks.workload.Generator;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.state.Stores;

/** A running count of each key, from one topic to another, with an output for each record. */
public final class StreamsCountJob {
  private StreamsCountJob() {}

  public static AutoCloseable start(String brokers, String in, String out, Path folder) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(in, Consumed.with(Serdes.Long(), Serdes.Long()))
        .groupByKey()
        .count(
            Materialized.<Long, Long>as(Stores.inMemoryKeyValueStore("counts"))
                .withCachingDisabled())
        .toStream()
        .to(out, Produced.with(Serdes.Long(), Serdes.Long()));
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "application.id",
            "kafka-count",
            "bootstrap.servers",
            brokers,
            "state.dir",
            folder.toString(),
            "processing.guarantee",
            "exactly_once_v2",
            "num.stream.threads",
            Generator.PARTITIONS,
            "batch.size",
            256 << 10,
            "max.poll.records",
            8192,
            "retry.backoff.ms",
            10));
    KafkaStreams streams = new KafkaStreams(builder.build(), settings);
    streams.start();
    return streams;
  }
}
