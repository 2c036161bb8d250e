package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Pipeline;
import dev.apus.console.JobConsole;
import dev.apus.samples.Clickstream.Click;
import dev.apus.samples.Clickstream.Order;
import dev.apus.samples.Clickstream.Totals;
import dev.apus.testkit.FaultCheck;
import dev.apus.testkit.PipelineDriver;
import dev.apus.testkit.PipelineExtension;
import dev.apus.testkit.TestInput;
import dev.apus.testkit.TestOutput;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClickstreamLogicTest {
  @RegisterExtension
  static final PipelineExtension APUS = PipelineExtension.of(ClickstreamLogicTest::pipeline);

  private static final int SEEDS = 20;

  private static final Click CLICK = new Click("c1", "ada", "/");

  @Test
  void viewsAndSpendingAddUpWithoutRepeatsOrNegativeOrders(PipelineDriver driver) {
    driver.input("input", Click.class).send(CLICK, CLICK, new Click("c2", "ada", "/shop"));
    driver
        .input("orders", Order.class)
        .send(new Order("ada", new BigDecimal("-3")), new Order("ada", BigDecimal.TEN));

    assertThat(driver.output("output", Totals.class).records())
        .containsExactly(
            new Totals("ada", 1, BigDecimal.ZERO),
            new Totals("ada", 2, BigDecimal.ZERO),
            new Totals("ada", 2, BigDecimal.TEN));
    assertThat(driver.output("output-rejected-orders", Record.class).records())
        .singleElement()
        .asString()
        .contains("amount is negative");
  }

  @Test
  void aClickIsForgottenAfterAnHour(PipelineDriver driver) {
    TestInput<Click> clicks = driver.input("input", Click.class).send(CLICK);
    TestOutput<Totals> totals = driver.output("output", Totals.class);

    driver.advanceClock(Duration.ofMinutes(60));
    clicks.send(CLICK);
    assertThat(totals.takeNew()).extracting(Totals::views).containsExactly(1L);
    driver.advanceClock(Duration.ofMinutes(11));
    clicks.send(CLICK);
    assertThat(totals.takeNew()).extracting(Totals::views).containsExactly(2L);
  }

  @Test
  void faultsChangeNothing() {
    List<Click> clicks =
        IntStream.range(0, 12).mapToObj(i -> new Click("c" + i, "u" + i % 2, "/")).toList();
    // The orders are another user's, since running totals depend on which input comes first.
    List<Order> orders =
        List.of(new Order("ada", BigDecimal.ONE), new Order("ada", BigDecimal.TEN));
    try (PipelineDriver run =
        FaultCheck.of(ClickstreamLogicTest::pipeline)
            .input("input", clicks, clicks)
            .input("orders", orders)
            .run(SEEDS)) {
      assertThat(run.output("output", Totals.class).records())
          .hasSize(14)
          .contains(
              new Totals("u0", 6, BigDecimal.ZERO), new Totals("ada", 0, new BigDecimal("11")));
    }
  }

  private static Pipeline pipeline() {
    return JobConsole.pipelineOf(new Clickstream());
  }
}
