package dev.apus.benchmarks;

import static dev.apus.benchmarks.cases.Contender.APUS;
import static dev.apus.benchmarks.cases.Contender.FLINK;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class ScoresTest {
  @Test
  void eachEngineHasARowAndTheRatioIsOfMedians() {
    Scores scores = new Scores(BenchOptions.caseNamed("keyed-1k"));
    DoubleStream.of(4e6, 5e6, 1e6).forEach(figure -> scores.add(FLINK, figure));
    DoubleStream.of(30e6, 9e6, 10e6).forEach(figure -> scores.add(APUS, figure));

    assertThat(ResultLine.HEADER).isEqualTo("case,engine,unit,median,min,max");
    assertThat(scores.rows())
        .map(ResultLine::toCsv)
        .containsExactly(
            "keyed-1k,apus,records/s,10000000,9000000,30000000",
            "keyed-1k,flink,records/s,4000000,1000000,5000000");
    assertThat(Ratio.allIn(scores.rows()))
        .map(Ratio::describe)
        .containsExactly("keyed-1k: apus does 2.50 times as well as flink");
  }

  @Test
  void anEvenNumberOfRunsHasItsMedianBetweenTheMiddleTwo() {
    Scores scores = new Scores(BenchOptions.caseNamed("slow-sink"));
    DoubleStream.of(90, 41, 40, 10.04).forEach(figure -> scores.add(APUS, figure));

    assertThat(scores.rows())
        .map(ResultLine::toCsv)
        .containsExactly("slow-sink,apus,MiB,40.5,10.0,90.0");
    assertThat(Ratio.allIn(scores.rows())).isEmpty();
  }
}
