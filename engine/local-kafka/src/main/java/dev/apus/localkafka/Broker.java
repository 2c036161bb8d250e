package dev.apus.localkafka;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/**
 * One run of the server. It may have a {@linkplain BrokerLoader class loader} of its own, so it is
 * reached only through types of the JDK.
 */
public final class Broker implements Closeable {
  private final KafkaRaftServer server;

  /** Starts from a file of settings, and first formats the storage if that is new. */
  public Broker(Path settings) throws IOException {
    Properties config = Utils.loadProps(settings.toString());
    if (!Path.of(config.getProperty("log.dirs")).toFile().exists()) {
      String[] format = {
        "format", "--cluster-id", Uuid.randomUuid().toString(), "--config", settings.toString()
      };
      StorageTool.execute(
          format, new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8));
    }
    server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
    server.startup();
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
