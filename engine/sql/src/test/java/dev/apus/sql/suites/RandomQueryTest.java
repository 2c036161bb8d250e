package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.internal.simulation.Simulation;
import dev.apus.sql.Row;
import dev.apus.testkit.TestSettings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares random queries with DuckDB. Each runs first in the driver, where its input comes in
 * rounds with a crash after each, and then in the simulator under faults. {@code -Dapus.seed=N}
 * repeats one seed, and {@code -Dapus.seeds=N} sets how many each test runs.
 */
class RandomQueryTest {
  private static final int SEEDS = 15;
  private static final int ROUNDS = 3;

  private static DuckDb reference;

  @BeforeAll
  static void openReference() throws SQLException {
    reference = new DuckDb();
  }

  @AfterAll
  static void closeReference() throws SQLException {
    reference.close();
  }

  static LongStream seeds() {
    Long only = Long.getLong("apus.seed");
    return only != null
        ? LongStream.of(only)
        : LongStream.range(0, Integer.getInteger("apus.seeds", SEEDS));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void relationalQueriesEqualDuckDb(long seed) throws SQLException {
    check(seed, false);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void eventTimeQueriesEqualDuckDb(long seed) throws SQLException {
    check(seed, true);
  }

  private static void check(long seed, boolean isTimed) throws SQLException {
    Dice dice = new Dice(seed);
    RandomCase test = RandomCase.of(dice, isTimed, reference);
    String stage = "while it was built";
    try {
      QueryPipeline built = new QueryPipeline(test.text(), test.tables());
      // The sum of a stream leaves out what rows are only sorted by.
      boolean isCounted = dice.oneIn(2) || built.query.order().isPresent();
      Table<Row, Long> counts = isCounted ? built.query.toRowCounts() : built.toSumOfStream();
      built.pipeline.parallelism(dice.between(1, 3));
      stage = "in the driver";
      try (QueryRun run = new QueryRun(built, counts, TestSettings.defaults())) {
        sendInRounds(test, run, dice, isTimed);
        Rows.assertSame(test.answer(), run.finish());
      }
      stage = "under faults";
      Rows.assertSame(test.answer(), built.rowsOf(underFaults(seed, built.pipeline, counts)));
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError(
          "Failed with -Dapus.seed=%d %s: %s\n%s".formatted(seed, stage, e, test), e);
    }
  }

  /** A result that does not wait for a watermark must be right after every round. */
  private static void sendInRounds(RandomCase test, QueryRun run, Dice dice, boolean isTimed)
      throws SQLException {
    for (int round = 1; round <= ROUNDS; round++) {
      List<InputTable> soFar = new ArrayList<>();
      for (InputTable table : dice.shuffled(test.tables())) {
        run.send(rounds(table, round - 1, round));
        soFar.add(rounds(table, 0, round));
      }
      if (!isTimed) {
        RandomCase.load(reference, soFar);
        try {
          Rows.assertSame(reference.answer(test.plainText()), run.rows());
        } catch (AssertionError e) {
          throw new AssertionError(
              "After %d/%d of each partition: %s".formatted(round, ROUNDS, e.getMessage()), e);
        }
      }
    }
  }

  private static InputTable rounds(InputTable table, int from, int to) {
    return table.withPartitions(
        table.partitions().stream()
            .map(all -> all.subList(all.size() * from / ROUNDS, all.size() * to / ROUNDS))
            .toList());
  }

  private static Map<Row, Long> underFaults(long seed, Pipeline pipeline, Table<Row, Long> counts) {
    Simulation simulation = new Simulation(seed).throughCodecs();
    try {
      assertThat(simulation.start(pipeline).await()).isEqualTo(Job.Outcome.FINISHED);
      assertThat(simulation.status().late()).as("Late records").isZero();
      return simulation.scan(counts);
    } finally {
      simulation.close();
    }
  }
}
