package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.console.JobConsole;
import dev.apus.samples.WordCount.Row;
import dev.apus.testkit.FaultCheck;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.PipelineExtension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WordCountLogicTest {
  @RegisterExtension
  static final PipelineExtension APUS = PipelineExtension.of(WordCountLogicTest::pipeline);

  private static final int SEEDS = 20;

  @Test
  void wordsAreRunsOfLettersInAnyCase(PipelineDriver driver) {
    driver.input("input", String.class).send("The swift, the \u00c9t\u00e9!", "", "42 THE");

    assertThat(driver.output("output", Row.class).records())
        .containsExactlyInAnyOrder(
            new Row("the", 1),
            new Row("the", 2),
            new Row("the", 3),
            new Row("swift", 1),
            new Row("\u00e9t\u00e9", 1));
  }

  @Test
  void faultsChangeNothing() {
    List<String> lines = List.of("a b c", "a b", "a", "c d e f");
    try (PipelineDriver run =
        FaultCheck.of(WordCountLogicTest::pipeline).input("input", lines, lines).run(SEEDS)) {
      assertThat(run.output("output", Row.class).records()).hasSize(20).contains(new Row("a", 6));
    }
  }

  private static Pipeline pipeline() {
    return JobConsole.pipelineOf(new WordCount());
  }
}
