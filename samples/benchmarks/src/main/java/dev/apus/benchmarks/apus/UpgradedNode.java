package dev.apus.benchmarks.apus;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Network;
import dev.apus.Pipeline;
import dev.apus.Settings;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * The main class of one node of a {@link RollingUpgrade}. It sends to random keys until it is told
 * to end, and prints a line for each epoch that its sink publishes.
 */
public final class UpgradedNode {
  static final String STARTED = "started";
  static final String PUBLISHED = "published ";
  static final String SENT = "sent ";
  static final String COUNTED = "counted ";
  static final String COUNT = "count";

  private static final Duration BETWEEN_SENDS = Duration.ofMillis(30);

  /** The state of the first build. */
  record Total(long count) {}

  /** The state of the second build. */
  record DetailedTotal(long count, Optional<String> lastPage) {}

  private static final ValueSpec<Total> TOTAL = States.value("total", Codec.ofRecord(Total.class));
  private static final ValueSpec<DetailedTotal> DETAILED_TOTAL =
      States.value("total", Codec.ofRecord(DetailedTotal.class));

  private final Engine engine;
  private final Job job;
  private final int keys;
  private final Thread sender = new Thread(this::send);
  private volatile boolean sending = true;

  private UpgradedNode(String build, int keys, Database journal, Network network) {
    this.keys = keys;
    engine = Engine.clustered(journal, network, Settings.defaults().withBuild(build));
    job = engine.start(build.equals("1") ? firstBuild(keys) : secondBuild());
  }

  /** Takes the build, the number of keys, the journal, its own address and the seeds. */
  public static void main(String[] arguments) throws IOException {
    UpgradedNode node =
        new UpgradedNode(
            arguments[0],
            Integer.parseInt(arguments[1]),
            Database.at(arguments[2]),
            Network.at(arguments[3]).withSeeds(List.of(arguments).subList(4, arguments.length)));
    node.sender.start();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  node.stopSending();
                  node.engine.close();
                }));
    System.out.println(STARTED);
    BufferedReader orders =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String order = orders.readLine(); order != null; order = orders.readLine()) {
      node.stopSending();
      if (order.equals(COUNT)) {
        node.job.catchUp().toCompletableFuture().join();
        System.out.println(
            COUNTED
                + node.job
                    .scan(Jobs.STEP, DETAILED_TOTAL, Codec.STRING)
                    .mapToLong(entry -> entry.value().count())
                    .sum());
      }
    }
    Runtime.getRuntime().halt(0);
  }

  private void send() {
    Inbox<String> inbox = job.inbox("visits", Codec.STRING);
    List<CompletableFuture<Void>> sent = new ArrayList<>();
    while (sending) {
      sent.add(inbox.send(keyOf(ThreadLocalRandom.current().nextInt(keys))).toCompletableFuture());
      LockSupport.parkNanos(BETWEEN_SENDS.toNanos());
    }
    sent.forEach(CompletableFuture::join);
    System.out.println(SENT + sent.size());
  }

  private void stopSending() {
    sending = false;
    try {
      sender.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Pipeline firstBuild(int keys) {
    return pipeline(
            (context, out) -> {
              ValueState<Total> total = context.register(TOTAL);
              return key -> {
                total.set(new Total(total.get().orElseThrow().count() + 1));
                out.emit(key);
              };
            })
        .initialState(
            Jobs.STEP,
            TOTAL,
            () -> IntStream.range(0, keys).mapToObj(i -> new KeyValue<>(keyOf(i), new Total(1))));
  }

  private static Pipeline secondBuild() {
    return pipeline(
        (context, out) -> {
          ValueState<DetailedTotal> total = context.register(DETAILED_TOTAL);
          return key -> {
            long count = total.get().orElseThrow().count() + 1;
            total.set(new DetailedTotal(count, Optional.of("home")));
            out.emit(key);
          };
        });
  }

  private static Pipeline pipeline(Processor<KeyedContext<String>, String, String> counter) {
    Pipeline pipeline = Pipeline.named("visits").parallelism(Generator.PARTITIONS);
    pipeline
        .inbox("visits", Codec.STRING)
        .keyBy(key -> key, Codec.STRING)
        .swift(Jobs.STEP, Codec.STRING, counter)
        .sink("results", new AnnouncingSink());
    return pipeline;
  }

  private static String keyOf(int number) {
    return "customer-" + number;
  }

  private static final class AnnouncingSink implements Sink<String, Boolean> {
    @Override
    public Codec<Boolean> stagedCodec() {
      return Codec.BOOLEAN;
    }

    @Override
    public SinkWriter<String, Boolean> open(SinkContext context) {
      return new SinkWriter<>() {
        private boolean hasNewResults;

        @Override
        public void write(String key) {
          hasNewResults = true;
        }

        @Override
        public Boolean prepare(long epoch) {
          return true;
        }

        @Override
        public void publish(Boolean staged) {
          if (hasNewResults) {
            System.out.println(PUBLISHED + context.subtask());
          }
        }
      };
    }
  }
}
