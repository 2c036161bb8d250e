package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.DataStream;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.internal.simulation.Simulation;
import dev.apus.sql.Query;
import dev.apus.sql.Sql;
import dev.apus.testkit.PipelineDriver;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Windows over {@code PROCTIME()}. */
class ProcessingTimeTest {
  private static final String TUMBLE = "TUMBLE(TABLE t, DESCRIPTOR(arrived), INTERVAL '10' SECOND)";

  record Click(long page, long visitor) {}

  record Count(long page, Instant opens, Instant closes, long n) {}

  private final Pipeline pipeline = Pipeline.named("clicks");
  private final SourceStream<Click> clicks =
      pipeline.source("clicks", ListSource.empty(Click.class));

  @ParameterizedTest
  @CsvSource({
    "10, 10, COUNT(*)",
    "10, 10, COUNT(DISTINCT visitor)",
    "4, 10, COUNT(*)",
    "10, 4, COUNT(*)"
  })
  void eachWindowIsGivenOnceWhenItOrTheInputEnds(int slide, int size, String measure) {
    String hop = "HOP(TABLE t, DESCRIPTOR(arrived), INTERVAL '%d' SECOND, INTERVAL '%d' SECOND)";
    DataStream<Count> counts =
        output(query(measure, slide == size ? TUMBLE : hop.formatted(slide, size)));
    Random random = new Random(2);
    // By the start of a window, the clicks on each of two pages.
    Map<Long, long[]> windows = new TreeMap<>();

    try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
      for (int visitor = 0; visitor < 25; visitor++) {
        driver.advanceClock(Duration.ofSeconds(random.nextInt(visitor % 10 == 9 ? 30 : 4)));
        long now = driver.now().getEpochSecond();
        assertThat(driver.output(counts).records())
            .containsExactlyInAnyOrderElementsOf(endedBy(now, windows, size));

        int page = random.nextInt(2);
        driver.input(clicks).send(new Click(page, visitor));
        for (long start = now - Math.floorMod(now, slide); start + size > now; start -= slide) {
          windows.computeIfAbsent(start, unused -> new long[2])[page]++;
        }
      }
      driver.endInput();

      assertThat(driver.output(counts).records())
          .containsExactlyInAnyOrderElementsOf(endedBy(Long.MAX_VALUE, windows, size));
    }
  }

  @Test
  void underFaultsEachRowIsCountedOnceThoughTheClockIsSetBack() {
    Simulation.forSeeds(
        5,
        simulation -> {
          Pipeline slow = Pipeline.named("slow");
          List<List<Click>> all = List.of(Collections.nCopies(200, new Click(1, 1)));
          DataStream<Click> input =
              slow.source("clicks", new ListSource<>(Codec.of(Click.class), all)).atMost(5);
          Table<Long, KeyValue<Long, Long>> totals =
              query(slow, input, "COUNT(*)", TUMBLE, "")
                  .toStream(Count.class)
                  .keyBy(Count::page)
                  .sum("sums", Count::n)
                  .keyBy(KeyValue::key, Codec.LONG)
                  .toTable("totals");

          simulation.start(slow).runFor(15_000);
          simulation.setClockBack(Duration.ofMinutes(2).toMillis());
          simulation.await();

          assertThat(simulation.scan(totals).values()).containsExactly(new KeyValue<>(1L, 200L));
        });
  }

  @Test
  void aWindowThatHasEndedLeavesNoState() {
    Query query = query("COUNT(DISTINCT visitor)", TUMBLE);
    output(query);

    try (PipelineDriver driver = PipelineDriver.start(pipeline)) {
      driver.input(clicks).send(new Click(1, 1), new Click(2, 1));
      driver.advanceClock(Duration.ofSeconds(2));
      assertThat(stateOfWindows(driver)).isPositive();
      driver.advanceClock(Duration.ofSeconds(15));

      assertThat(stateOfWindows(driver)).isZero();
    }
    assertThat(query.explain()).contains("freed").doesNotContain("without bound");
  }

  @Test
  void anAggregateOfTheTimeItselfKeepsEachRowInTheWindowOfThatTime() {
    Query query = query("COUNT(*), MIN(arrived) AS earliest, 1", TUMBLE);

    assertThat(query.isChanging()).isTrue();
    assertThat(query.explain()).contains("without bound");
  }

  @Test
  void aConditionOnTheWindowsKeepsEachRowInTheWindowThatPassedIt() {
    Query query =
        query(
            pipeline,
            clicks,
            "COUNT(*)",
            TUMBLE,
            "HAVING window_end < TIMESTAMP '2100-01-01 00:00:00'");

    assertThat(query.isChanging()).isTrue();
  }

  private Query query(String measure, String windows) {
    return query(pipeline, clicks, measure, windows, "");
  }

  private static Query query(
      Pipeline pipeline, DataStream<Click> clicks, String measure, String windows, String having) {
    Sql sql = Sql.of(pipeline);
    sql.register("clicks", clicks);
    String text =
        """
        WITH t AS (SELECT *, PROCTIME() AS arrived FROM clicks WHERE page >= 0)
        SELECT page, window_start AS opens, window_end AS closes, %s AS n
        FROM TABLE(%s) GROUP BY page, window_start, window_end %s""";
    return sql.query("q", text.formatted(measure, windows, having));
  }

  private static DataStream<Count> output(Query query) {
    DataStream<Count> counts = query.toStream(Count.class);
    counts.sink("out", Sinks.discarding());
    return counts;
  }

  private static long stateOfWindows(PipelineDriver driver) {
    return driver.job().status().steps().stream()
        .filter(step -> step.name().endsWith("-clock"))
        .mapToLong(step -> step.stateBytes())
        .sum();
  }

  private static List<Count> endedBy(long second, Map<Long, long[]> windows, int size) {
    List<Count> counts = new ArrayList<>();
    windows.forEach(
        (start, pages) -> {
          for (int page = 0; page < pages.length; page++) {
            if (start + size <= second && pages[page] > 0) {
              Instant opens = Instant.ofEpochSecond(start);
              counts.add(new Count(page, opens, opens.plusSeconds(size), pages[page]));
            }
          }
        });
    return counts;
  }
}
