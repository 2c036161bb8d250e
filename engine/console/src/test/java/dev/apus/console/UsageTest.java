package dev.apus.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsageTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run                              | Choose from: totals, lines, visits.
          run total                        | Choose from: totals, lines, visits.
          walk                             | Choose from: run, replay, describe, state, journal, move, reset-sink, backup, restore, upgrade, rescale, set, delete, edits, affected.
          run totals --folow               | --follow
          run totals --input               | --input
          run totals --parallelism 0       | '--parallelism': '0' is not a whole number of 1 or more.
          run totals --live-keys -1        | '--live-keys': '-1' is not a whole number of 0 or more.
          run totals --separator comma     | 'comma' is not one character, or 'tab'.
          run totals --rate NaN            | '--rate': 'NaN' is not a number above 0.
          run totals --commit-interval 100 | such as 100ms
          run totals --commit-interval 0s  | a duration above 0
          run totals --listen 127.0.0.1:1  | serves only one node
          run totals --seeds 127.0.0.1:1   | Give --listen.
          run totals --listen nowhere      | Give HOST:PORT
          run totals --dashboard 65536     | '65536' is not a port
          run totals --dashboard 0.0.0.0   | is not a port, or HOST:PORT
          run totals --dashboard-token-file t | Give --dashboard.
          state                            | Give either --state or --journal.
          run totals --backup-every 1m     | Give --backup-dir.
          run totals --backup-dir b        | Give --state or --journal.
          run totals --state s --backup-dir b --backup-every 10ms | Give 1 s or more.
          run totals --build=              | The name of a build must be one line
          run totals --rename-step sum     | Give --rename-step OLD=NEW.
          run totals --rename-state a=b    | Give --rename-state STEP/OLD=NEW.
          run totals --accept-loss-or-repeats sum | Give --accept-loss-or-repeats STEP=VERSION.
          run totals --initial-state a.csv | Give --initial-state STEP/STATE=FILE.
          run totals --initial-state sum/x=a.csv | Give one of [sum/total].
          backup --to b                    | Give either --state or --journal.
          restore --from b                 | Give either --state or --journal.
          upgrade --state s                | --build
          set --state s sum/total a        | VALUE
          run lines                        | Give it --input.
          """)
  void wrongUsageIsExplainedWithStatus2(String line, String explanation) {
    Execution run = Execution.of((Object[]) line.split(" "));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(explanation, "--help").doesNotContain("Exception");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void helpListsAJobsOwnOptionsAndTheCommonOnes() {
    Execution help = Execution.of("run", "totals", "--help");

    assertThat(help.status()).isZero();
    assertThat(help.out())
        .contains("bank run totals", "Add up each account.", "--amount", "--state", "--verbose");
  }

  @ParameterizedTest
  @CsvSource({"100ms,PT0.1S", "5s,PT5S", "10m,PT10M", "19h,PT19H", "1d,P1D"})
  void durationsAreANumberAndAUnit(String text, Duration meant) {
    assertThat(new Converters.Interval().convert(text)).isEqualTo(meant);
  }
}
