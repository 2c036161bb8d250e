package dev.apus.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @Test
  void readsCasesAndOptionsInAnyOrder() {
    BenchOptions options =
        BenchOptions.parse(
            "--rounds 7 slow-sink --jvm -Da --warmup 1 --measure 2 --jvm -Db".split(" "));

    assertThat(options.cases()).extracting(Case::name).containsExactly("slow-sink");
    assertThat(options.contendersFor(options.cases().get(0))).containsExactly(Contender.APUS);
    assertThat(options.rounds()).isEqualTo(7);
    assertThat(options.timing())
        .isEqualTo(new Timing(Duration.ofSeconds(1), Duration.ofSeconds(2)));
    assertThat(options.jvmFlags()).containsExactly("-Da", "-Db");
  }

  @Test
  void byDefaultTakesTheCasesThatTheEnginesRun() {
    assertThat(BenchOptions.parse("--engines", "flink").cases())
        .extracting(Case::name)
        .contains("keyed-1k")
        .doesNotContain("slow-sink");
  }

  @Test
  void theStartOfANameStandsForItsGroupUnlessItIsACase() {
    assertThat(BenchOptions.parse("latency", "latency-p99", "keyed-100k").cases())
        .extracting(Case::name)
        .containsExactly("latency-p99", "latency-half", "keyed-100k");
    assertThat(BenchOptions.parse("window", "--engines", "jet").cases())
        .extracting(Case::name)
        .containsExactly("window-100k");
  }

  @ParameterizedTest
  @CsvSource({
    "keyed-2k, There is no case 'keyed-2k'. Choose from keyed-1k",
    "--engines storm, There is no engine 'storm'. Choose from apus",
    "key, There is no case 'key'",
    "latency --engines jet, Case latency does not run on jet",
    "--fast, There is no option --fast",
    "--rounds, --rounds needs a value",
    "--rounds 0, --rounds needs a whole number above 0",
    "slow-sink --engines flink, Case slow-sink does not run on flink"
  })
  void explainsAMistake(String commandLine, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BenchOptions.parse(commandLine.split(" ")))
        .withMessageStartingWith(message);
  }
}
