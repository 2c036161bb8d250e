package dev.apus.benchmarks.lengths;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.SinkBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.state.BuiltInDslStoreSuppliers;
import org.jspecify.annotations.Nullable;

/** What the peers need to run here, which is not counted against them. */
final class Peers {
  private static final String LOOPBACK = "127.0.0.1";

  private Peers() {}

  /** In place of {@code new Config()}, whose member would look for others on the network. */
  static Config newConfig() {
    Config config =
        new Config()
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", LOOPBACK)
            .setProperty("hazelcast.logging.type", "none")
            // An empty partition would hold the watermark back for a minute.
            .setProperty("hazelcast.partition.count", "1");
    config.getNetworkConfig().getInterfaces().setEnabled(true).addInterface(LOOPBACK);
    JoinConfig join = config.getNetworkConfig().getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(false);
    return config;
  }

  /** In place of Jet's {@code Sinks.logger}, which does not write to standard output. */
  static Sink<String> printer() {
    return SinkBuilder.sinkBuilder("print", context -> System.out)
        .<String>receiveFn((out, line) -> out.println(line))
        .build();
  }

  /** In place of {@code new Properties()}: the broker, and serializers for any key or value. */
  static Properties newProperties(String broker) {
    Properties settings = new Properties();
    settings.put("bootstrap.servers", broker);
    for (String name :
        List.of("default.key.serde", "default.value.serde", "key.serializer", "value.serializer")) {
      settings.put(name, AnySerde.class);
    }
    settings.put("state.dir", "state");
    // The RocksDB of this module is Flink's build.
    settings.put(
        "dsl.store.suppliers.class", BuiltInDslStoreSuppliers.InMemoryDslStoreSuppliers.class);
    return settings;
  }

  /** Kafka has no serializer for records. An application would take one from a library. */
  public static final class AnySerde
      implements Serde<Object>, Serializer<Object>, Deserializer<Object> {
    @Override
    public byte @Nullable [] serialize(String topic, @Nullable Object value) {
      if (value == null) {
        return null;
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return bytes.toByteArray();
    }

    @Override
    public @Nullable Object deserialize(String topic, byte @Nullable [] bytes) {
      if (bytes == null) {
        return null;
      }
      try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
        return in.readObject();
      } catch (IOException | ClassNotFoundException e) {
        throw new IllegalArgumentException(e);
      }
    }

    @Override
    public Serializer<Object> serializer() {
      return this;
    }

    @Override
    public Deserializer<Object> deserializer() {
      return this;
    }

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {}

    @Override
    public void close() {}
  }
}
