package dev.apus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.DataStream;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

/** A process that mirrors a join and its sums is killed and rescaled, again and again. */
@EnabledIf(
    value = "dev.apus.localpostgres.LocalPostgres#isInstalled",
    disabledReason = "PostgreSQL is not installed")
class KilledMirrorTest {
  private static final int CHANGES = 60_000;
  private static final int KILLS = 4;

  /** An order of a customer, or a customer in a region. An amount of 0 deletes it. */
  record Edit(boolean isCustomer, long id, long parent, long amount) {
    static Edit number(long index) {
      SplittableRandom random = new SplittableRandom(index);
      return index % 20 == 0
          ? new Edit(true, random.nextInt(300), random.nextInt(200), random.nextInt(4))
          : new Edit(false, random.nextInt(3000), random.nextInt(300), random.nextInt(4));
    }
  }

  record Placed(long id, long region, long amount) {}

  record Total(long region, long amount) {}

  @Test
  @Tag("long-3")
  void theMirrorsEqualTheBatchAnswer(@TempDir Path folder) throws Exception {
    TestDatabase database = TestDatabase.postgres();
    database.query(
        "CREATE TABLE placed (id int PRIMARY KEY, region int, amount int); CREATE TABLE totals (region int PRIMARY KEY, amount int)");
    for (int kill = 0; kill < KILLS; kill++) {
      Process job = launch(folder, database, 1 + kill % 3, 3000);
      try {
        Set<List<String>> seen = new HashSet<>();
        await()
            .atMost(Duration.ofSeconds(90))
            .until(
                () -> !job.isAlive() || (seen.add(rowsOf("totals", database)) && seen.size() > 4));
        assertThat(job.isAlive()).as(Files.readString(folder.resolve("log"))).isTrue();
      } finally {
        job.destroyForcibly().waitFor();
      }
    }
    Process last = launch(folder, database, 2, CHANGES);
    try {
      assertThat(last.waitFor()).as(Files.readString(folder.resolve("log"))).isZero();
    } finally {
      last.destroyForcibly();
    }

    Map<Long, Edit> orders = new HashMap<>();
    Map<Long, Edit> customers = new HashMap<>();
    LongStream.range(0, CHANGES)
        .mapToObj(Edit::number)
        .forEach(
            edit ->
                (edit.isCustomer ? customers : orders)
                    .compute(edit.id, (id, old) -> edit.amount == 0 ? null : edit));
    List<String> placed = new ArrayList<>();
    Map<Long, Long> totals = new HashMap<>();
    for (Edit order : orders.values()) {
      Edit customer = customers.get(order.parent);
      if (customer != null) {
        placed.add("(%d,%d,%d)".formatted(order.id, customer.parent, order.amount));
        totals.merge(customer.parent, order.amount, Long::sum);
      }
    }
    assertThat(rowsOf("placed", database)).containsExactlyInAnyOrderElementsOf(placed);
    assertThat(rowsOf("totals", database))
        .containsExactlyInAnyOrderElementsOf(
            totals.entrySet().stream()
                .map(total -> "(" + total.getKey() + "," + total.getValue() + ")")
                .toList());
  }

  /** Takes the state folder, the database, the parallelism and the rate. */
  public static void main(String[] arguments) {
    Pipeline pipeline = Pipeline.named("killed").parallelism(Integer.parseInt(arguments[2]));
    DataStream<Edit> edits =
        pipeline.source("edits", new Edits()).atMost(Integer.parseInt(arguments[3]));
    Table<Long, Placed> placed =
        table(edits, "orders", false)
            .join(table(edits, "customers", true), Edit::parent)
            .inner(
                "placed",
                Codec.ofRecord(Placed.class),
                (order, customer) -> new Placed(order.id, customer.parent, order.amount));
    Jdbc jdbc = Jdbc.at(arguments[1]);
    placed.mirror("placed-rows", jdbc.mirror("placed", Placed.class, "id"));
    placed
        .groupBy(Placed::region, Codec.LONG)
        .sum("sums", Placed::amount)
        .map("totals", Codec.ofRecord(Total.class), Total::new)
        .mirror("total-rows", jdbc.mirror("totals", Total.class, "region"));
    try (Engine engine = Engine.embedded(Path.of(arguments[0]));
        Job job = engine.start(pipeline)) {
      job.await();
    }
  }

  private static Table<Long, Edit> table(DataStream<Edit> edits, String name, boolean ofCustomers) {
    return edits
        .filter("of-" + name, edit -> edit.isCustomer == ofCustomers)
        .keyBy(Edit::id, Codec.LONG)
        .toTable(name, edit -> edit.amount == 0);
  }

  private static List<String> rowsOf(String table, TestDatabase database) {
    return database.query("SELECT t::text FROM " + table + " t ORDER BY 1");
  }

  private static Process launch(Path folder, TestDatabase database, int parallelism, int rate)
      throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Xmx256m",
            "-cp",
            System.getProperty("java.class.path"),
            KilledMirrorTest.class.getName(),
            folder.resolve("state").toString(),
            database.url(),
            String.valueOf(parallelism),
            String.valueOf(rate))
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private static final class Edits implements Source<Edit, Long> {
    @Override
    public Codec<Edit> codec() {
      return Codec.ofRecord(Edit.class);
    }

    @Override
    public Codec<Long> positionCodec() {
      return Codec.LONG;
    }

    @Override
    public boolean isBounded() {
      return true;
    }

    @Override
    public List<String> partitions() {
      return List.of("all");
    }

    @Override
    public SourceReader<Edit, Long> open(String partition, Long position) {
      return new SourceReader<>() {
        private long next = position == null ? 0 : position;

        @Override
        public Status read(SourceOutput<Edit> out) {
          for (; next < CHANGES && out.wantsMore(); next++) {
            out.emit(Edit.number(next), next);
          }
          return next < CHANGES ? Status.MORE : Status.END;
        }

        @Override
        public Long position() {
          return next;
        }
      };
    }
  }
}
