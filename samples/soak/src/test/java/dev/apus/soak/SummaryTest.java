package dev.apus.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.soak.RunSummary.Result;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SummaryTest {
  @ParameterizedTest
  @EnumSource
  void steadyGrowthFails(Gauge gauge) {
    assertThat(resultOf(gauge, 40, i -> 20 + i)).isEqualTo(Result.FAILED);
  }

  @ParameterizedTest
  @EnumSource
  void warmUpSawteethAndOneSpikePass(Gauge gauge) {
    assertThat(resultOf(gauge, 40, i -> i < 10 ? i : 20)).isEqualTo(Result.PASSED);
    assertThat(resultOf(gauge, 40, i -> 20 + 10 * (i % 5))).isEqualTo(Result.PASSED);
    assertThat(resultOf(gauge, 40, i -> i == 39 ? 500 : 20)).isEqualTo(Result.PASSED);
  }

  @Test
  void theLimitItselfPasses() {
    assertThat(resultOf(Gauge.THREADS, 8, i -> i < 6 ? 50 : 54)).isEqualTo(Result.PASSED);
    assertThat(resultOf(Gauge.THREADS, 8, i -> i < 6 ? 50 : 55)).isEqualTo(Result.FAILED);
  }

  @Test
  void tooFewSamplesDoNotPass() {
    assertThat(resultOf(Gauge.HEAP, 0, i -> 20)).isEqualTo(Result.INCONCLUSIVE);
    assertThat(resultOf(Gauge.HEAP, Trend.LEAST_SAMPLES - 1, i -> 20))
        .isEqualTo(Result.INCONCLUSIVE);
  }

  @Test
  void aFailureOutweighsAnyTrend() {
    RunSummary summary = new RunSummary();
    summary.newTrend("life", Gauge.HEAP);
    summary.fail(new SoakFailure("A row is missing."));

    assertThat(summary.result()).isEqualTo(Result.FAILED);
    assertThat(summary.toText()).endsWith("FAILED: A row is missing.");
  }

  private static Result resultOf(Gauge gauge, int samples, IntToDoubleFunction sample) {
    RunSummary summary = new RunSummary();
    IntStream.range(0, samples).mapToDouble(sample).forEach(summary.newTrend("life", gauge)::add);
    return summary.result();
  }
}
