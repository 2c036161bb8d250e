package dev.apus.sql.suites;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.sql.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares TPC-H's queries with DuckDB, on all rows and then with a tenth of them deleted. By
 * default it runs a sample, which {@code -Dapus.seed} varies. {@code -Dapus.tpch=all} runs all 22,
 * and {@code -Dapus.tpch=2,17} those two.
 */
class TpchTest {
  private static final int SAMPLE = 3;
  private static final long SEED = Long.getLong("apus.seed", 0);

  private static final List<InputTable> INSERTS = Tpch.tables();
  private static final List<InputTable> DELETES =
      INSERTS.stream().map(table -> table.with(Tpch.deletes(table, new Random(SEED)))).toList();

  private static DuckDb full;
  private static DuckDb reduced;

  @BeforeAll
  static void loadReferences() throws SQLException {
    full = new DuckDb();
    reduced = new DuckDb();
    for (int i = 0; i < INSERTS.size(); i++) {
      InputTable table = INSERTS.get(i);
      full.load(table);
      reduced.load(table.withPartitions(List.of(table.records(), DELETES.get(i).records())));
    }
  }

  @AfterAll
  static void closeReferences() throws SQLException {
    full.close();
    reduced.close();
  }

  static List<Integer> numbers() {
    List<Integer> all = new ArrayList<>(IntStream.rangeClosed(1, 22).boxed().toList());
    String chosen = System.getProperty("apus.tpch", "");
    if (chosen.isEmpty()) {
      Collections.shuffle(all, new Random(SEED));
      return all.subList(0, SAMPLE);
    }
    return chosen.equals("all")
        ? all
        : Arrays.stream(chosen.split(",")).map(Integer::valueOf).toList();
  }

  @ParameterizedTest(name = "q{0}")
  @MethodSource("numbers")
  void equalsDuckDbBeforeAndAfterDeletes(int number) throws SQLException {
    String published = Tpch.query(number);
    String telling = Tpch.withAnAnswer(published);
    List<Row> answer = full.answer(telling);
    assertThat(answer).as("An answer that proves something").isNotEmpty();
    assertThat(Rows.values(answer.get(0))).doesNotContainNull();

    compare(published);
    if (!telling.equals(published)) {
      compare(telling);
    }
  }

  private static void compare(String text) throws SQLException {

    try (QueryRun run = QueryRun.start(QueryRun.CHEAP.withParallelism(2), text, INSERTS)) {
      run.sendAll();
      Rows.assertSame(full.answer(text), run.rows());

      DELETES.forEach(run::send);
      Rows.assertSame(reduced.answer(text), run.finish());
    }
  }
}
