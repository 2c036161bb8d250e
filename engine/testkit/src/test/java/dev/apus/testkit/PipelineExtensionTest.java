package dev.apus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.extension.RegisterExtension;

class PipelineExtensionTest {
  @RegisterExtension
  static final PipelineExtension APUS = PipelineExtension.of(Pipelines::counting);

  private static final List<PipelineDriver> GIVEN = new ArrayList<>();

  @BeforeEach
  void sendOne(PipelineDriver driver) {
    GIVEN.add(driver);
    driver.input("in", String.class).send("a");
  }

  @RepeatedTest(2)
  void eachTestHasItsOwnDriverWhichItsSetUpShares(PipelineDriver driver) {
    driver.input("in", String.class).send("a");

    assertThat(driver.output("out", String.class).records()).containsExactly("a1", "a2");
  }

  @AfterAll
  static void allAreClosed() {
    assertThat(GIVEN)
        .isNotEmpty()
        .allSatisfy(driver -> assertThatThrownBy(driver::endInput).hasMessageContaining("closed"));
  }
}
