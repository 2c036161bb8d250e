package dev.apus.samples.kafka;

import dev.apus.DataStream;
import dev.apus.codec.Codec;
import dev.apus.console.ConsoleJob;
import dev.apus.console.JobConsole;
import dev.apus.console.JobSetup;
import dev.apus.console.Table;
import dev.apus.jdbc.Jdbc;
import dev.apus.kafka.Kafka;
import dev.apus.kafka.KafkaSource;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Keeps each sensor's lowest reading, and writes it to a table after every reading. */
@Command(
    name = "kafka-to-postgres",
    description =
        "Read temperatures from Kafka, keyed by sensor, and write each new state to a table.")
public final class KafkaToPostgres implements ConsoleJob {
  record Low(String sensor, long readings, double lowest) {
    static Low of(ConsumerRecord<String, String> reading) {
      if (reading.key() == null || reading.value() == null) {
        throw new IllegalArgumentException(
            "A reading needs a sensor as its key, and a temperature");
      }
      String text = reading.value().strip();
      double temperature =
          text.length() > MAX_NUMBER_CHARS ? Double.NaN : new BigDecimal(text).doubleValue();
      if (!Double.isFinite(temperature)) {
        throw new IllegalArgumentException("The temperature is too long or too large");
      }
      return new Low(reading.key(), 1, temperature);
    }

    Low merge(Low other) {
      return new Low(sensor, readings + other.readings, Math.min(lowest, other.lowest));
    }
  }

  /** The cost of parsing grows with the square of the length. */
  private static final int MAX_NUMBER_CHARS = 1000;

  private static final ReducingSpec<Low> LOWEST = States.reducing("lowest", Low.class, Low::merge);

  @Option(names = "--brokers", paramLabel = "HOST:PORT", description = "Default: ${DEFAULT-VALUE}.")
  private String brokers = "localhost:9092";

  @Option(
      names = "--kafka",
      paramLabel = "NAME=VALUE",
      description = "A setting for Kafka's clients.")
  private Map<String, String> settings = new HashMap<>();

  @Option(
      names = "--topic",
      paramLabel = "NAME",
      description = "The readings. Default: ${DEFAULT-VALUE}.")
  private String topic = "readings";

  @Option(
      names = "--database",
      paramLabel = "JDBC_URL",
      description =
          "Its password is in $PGPASSWORD. Default: jdbc:postgresql://localhost/postgres.")
  private String database = "jdbc:postgresql://localhost/postgres";

  @Option(
      names = "--table",
      paramLabel = "NAME",
      description = "With the columns sensor, readings and lowest. Default: ${DEFAULT-VALUE}.")
  private String table = "lows";

  @Option(
      names = "--to-topic",
      paramLabel = "NAME",
      description = "Write the same to this topic too.")
  private @Nullable String resultTopic;

  public static void main(String[] arguments) {
    JobConsole.named("apus").with(KafkaToPostgres::new).runAndExit(arguments);
  }

  @Override
  public void define(JobSetup setup) {
    setup.pipeline().pin("--topic", topic);
    Kafka kafka = Kafka.at(brokers).with(settings);
    KafkaSource<Low> readings =
        kafka.read(
            List.of(topic),
            StringDeserializer::new,
            StringDeserializer::new,
            Codec.of(Low.class),
            Low::of);
    DataStream<Low> lows =
        setup
            .read(setup.follows() ? readings : readings.bounded())
            .keyBy(Low::sensor)
            .swift(
                "minimum",
                Low.class,
                (context, out) -> {
                  ReducingState<Low> lowest = context.register(LOWEST);
                  return reading -> out.emit(lowest.add(reading));
                });
    String password = System.getenv("PGPASSWORD");
    lows.sink(
        "output",
        Jdbc.at(database, password == null ? Map.of() : Map.of("password", password))
            .insert(table, Low.class));
    String copies = resultTopic;
    if (copies != null) {
      lows.sink(
          "topic",
          kafka.write(
              StringSerializer::new,
              StringSerializer::new,
              (Low low) ->
                  new ProducerRecord<>(copies, low.sensor(), low.readings() + "," + low.lowest())));
    }
  }

  @Override
  public Optional<Table<?, ?>> table() {
    return Optional.of(Table.of("minimum", LOWEST, String.class, Low.class, (sensor, low) -> low));
  }
}
