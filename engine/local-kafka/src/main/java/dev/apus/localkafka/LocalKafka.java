package dev.apus.localkafka;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;

/**
 * One broker in this process, on loopback ports and a temporary folder. It is not started through
 * Kafka's {@code KafkaClusterTestKit}, which listens on every address of the machine.
 */
public final class LocalKafka implements AutoCloseable {
  private static final String SETTINGS =
      """
      node.id=1
      process.roles=broker,controller
      listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@%2$s
      auto.create.topics.enable=false
      group.initial.rebalance.delay.ms=0
      offsets.topic.num.partitions=1
      offsets.topic.replication.factor=1
      transaction.state.log.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.abort.timed.out.transaction.cleanup.interval.ms=500
      log.cleaner.backoff.ms=200
      log.cleaner.dedupe.buffer.size=2097152
      """;

  /** Clients of the plain listener may do anything. The user needs to be granted rights. */
  private static final String SECURED =
      """
      listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s,SASL_PLAINTEXT://%3$s
      listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT
      sasl.enabled.mechanisms=PLAIN
      listener.name.sasl_plaintext.plain.sasl.jaas.config=%4$s required user_%5$s="%5$s";
      authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
      super.users=User:ANONYMOUS
      """;

  private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule";

  /** The one user of a secured broker, and that user's password. */
  public static final String USER = "guest";

  private final Path folder = Files.createTempDirectory("apus-kafka-");
  private final Path file = folder.resolve("server.properties");
  private final String servers = freeAddress();
  private final String securedServers = freeAddress();
  private final Admin admin;
  private @Nullable Closeable server;

  private LocalKafka(String settings) throws IOException {
    Properties config = new Properties();
    config.load(
        new StringReader(settings.formatted(servers, freeAddress(), securedServers, LOGIN, USER)));
    config.put("log.dirs", folder.resolve("logs").toString());
    try (OutputStream out = Files.newOutputStream(file)) {
      config.store(out, null);
    }
    restartBroker();
    admin = Admin.create(settings());
  }

  /** Returns once the broker is up. */
  public static LocalKafka start() throws IOException {
    return new LocalKafka(SETTINGS);
  }

  /** As {@link #start}, with an authorizer, and a listener on which {@link #USER} logs in. */
  public static LocalKafka startSecured() throws IOException {
    return new LocalKafka(SETTINGS + SECURED);
  }

  /** What a client needs to log in to a secured broker as {@link #USER}. */
  public Map<String, Object> loginWith(String password) {
    return Map.of(
        "bootstrap.servers",
        securedServers,
        "security.protocol",
        "SASL_PLAINTEXT",
        "sasl.mechanism",
        "PLAIN",
        "sasl.jaas.config",
        "%s required username=\"%s\" password=\"%s\";".formatted(LOGIN, USER, password));
  }

  /** Where the broker keeps a partition's files. */
  public Path folderOf(TopicPartition partition) {
    return folder.resolve("logs").resolve(partition.toString());
  }

  /** The broker, as {@code host:port}. */
  public String servers() {
    return servers;
  }

  /** What a client needs to connect. The map is the caller's own. */
  public Map<String, Object> settings() {
    return new HashMap<>(Map.of("bootstrap.servers", servers()));
  }

  /** A client that is closed with the broker. */
  public Admin admin() {
    return admin;
  }

  /** Returns the name of a new topic, once all its partitions have a leader. */
  public String newTopic(int partitions) {
    return newTopic(partitions, Map.of());
  }

  /** As {@link #newTopic(int)}, with settings of the topic's own. */
  public String newTopic(int partitions, Map<String, String> settings) {
    String name = "t" + UUID.randomUUID().toString().substring(0, 8);
    admin
        .createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .join();
    // A producer whose first batch finds no leader, while its second does, can lose the first.
    Map<TopicPartition, OffsetSpec> all =
        IntStream.range(0, partitions)
            .boxed()
            .collect(
                Collectors.toMap(
                    index -> new TopicPartition(name, index), index -> OffsetSpec.latest()));
    while (admin
        .listOffsets(all)
        .all()
        .toCompletionStage()
        .handle((found, failure) -> failure != null)
        .toCompletableFuture()
        .join()) {
      LockSupport.parkNanos(10_000_000);
    }
    return name;
  }

  /** Begins an outage. */
  public void stopBroker() {
    if (server != null) {
      try {
        server.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      server = null;
    }
  }

  /** Starts the broker again, at its address and with its records. */
  public void restartBroker() {
    stopBroker();
    server = BrokerLoader.start(file);
  }

  /** The values of a topic's committed records, partition after partition. */
  public List<String> committedValues(String topic) {
    return committed(topic).stream().map(ConsumerRecord::value).toList();
  }

  /** As {@link #committedValues}, with the whole records. */
  public List<ConsumerRecord<String, String>> committed(String topic) {
    Map<String, Object> settings = settings();
    settings.putAll(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", 10));
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (KafkaConsumer<String, String> consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      for (int index = 0; index < consumer.partitionsFor(topic).size(); index++) {
        TopicPartition partition = new TopicPartition(topic, index);
        consumer.assign(List.of(partition));
        consumer.seekToBeginning(List.of(partition));
        long end = consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
        while (consumer.position(partition) < end) {
          consumer.poll(Duration.ofMillis(20)).forEach(records::add);
        }
      }
    }
    return records;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    stopBroker();
    try (Stream<Path> tree = Files.walk(folder)) {
      tree.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }
}
