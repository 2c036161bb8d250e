package dev.apus.benchmarks.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.nexmark.workload.Events;
import dev.apus.benchmarks.nexmark.workload.Trial;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SqlCasesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void apusGivesWhatAPlainLoopGives(SqlQuery query) throws Exception {
    Trial trial = new Trial(new Events(7, eventsFor(query)));
    assertThatIllegalStateException().as("with no rows yet").isThrownBy(() -> trial.verify(query));

    ApusSql.run(query, trial, folder);

    assertThatNoException().isThrownBy(() -> trial.verify(query));
  }

  @ParameterizedTest
  @EnumSource(names = {"APUS", "DUCKDB"})
  void theGroupsOfACsvFilePassTheirCheck(Contender contender) throws Exception {
    assertThat(CsvGroupBy.rateOf(contender, 30_000, folder)).isPositive();
  }

  /** A window closes before the end only after 140,000 events. */
  private static long eventsFor(SqlQuery query) {
    return switch (query) {
      case Q5, Q7, Q8, Q11 -> 160_000;
      default -> 8_000;
    };
  }
}
