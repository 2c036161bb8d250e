package dev.apus.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;

class RatioTest {
  private static final String TABLE =
      """
      case,engine,unit,median,min,max
      rate,apus,records/s,600,1,1
      rate,flink,records/s,200,1,1
      rate,jet,records/s,300,1,1
      rate,loop,records/s,9000,1,1
      alone,apus,ms,1,1,1
      limited,apus,rows/s,1,1,1
      limited,duckdb,rows/s,5,1,1

      case,engine,unit,median,min,max
      time,apus,ms,10.0,1,1
      time,flink,ms,5.0,1,1
      time,jet,ms,40.0,1,1
      """;

  private final List<Ratio> ratios = Ratio.allIn(ResultLine.parseAll(TABLE.lines().toList()));

  @Test
  void theBetterPeerHasTheHigherRateOrTheShorterTimeAndIsNotALimit() {
    assertThat(ratios)
        .containsExactly(new Ratio("rate", "jet", 2), new Ratio("time", "flink", 0.5));
  }

  @Test
  void aGroupOfSeveralHasAGeometricMean() {
    List<Ratio> mixed =
        List.of(
            new Ratio("a-1", "flink", 2),
            new Ratio("b-1", "flink", 100),
            new Ratio("a-2", "flink", 8));

    assertThat(Ratio.describeMean("a", mixed))
        .contains("a: the geometric mean of 2 ratios is 4.00, and the least 2.00");
    assertThat(Ratio.describeMean("b", mixed)).isEmpty();
  }

  @Test
  void theChartDrawsAGainAndTheSameLossEitherSideOfOne() {
    assertThat(Chart.toSvg(ratios))
        .containsPattern("<rect x='400.0' y='\\d+' width='190.0'")
        .containsPattern("<rect x='210.0' y='\\d+' width='190.0'")
        .contains(">2.00 × jet<", ">0.50 × flink<");
  }

  @Test
  void aLineThatIsNoRowIsNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ResultLine.parseAll(List.of("rate,apus,records/s,fast,1,1")))
        .withMessageStartingWith("'rate,apus,records/s,fast,1,1' is not a row");
  }
}
