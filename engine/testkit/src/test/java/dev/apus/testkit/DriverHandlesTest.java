package dev.apus.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.KeyValue;
import dev.apus.KeyedState;
import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.ValueStream;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The driver, with handles in place of names. */
class DriverHandlesTest {
  record Order(String customer, long cents) {}

  private static final class Shop {
    final Pipeline pipeline = Pipeline.named("shop");
    final SourceStream<Order> orders = pipeline.inbox("orders", Order.class);
    final KeyedStream<String, Order> byCustomer = orders.keyBy(Order::customer);
    final ValueStream<String, Long> totals =
        byCustomer.fold("totals", 0L, (total, order) -> total + order.cents);
    final KeyedState<String, Long> largest = KeyedState.of(byCustomer.max("largest", Order::cents));

    Shop() {
      totals.subscription("changes");
      byCustomer.toTable("last");
      orders.subscription("audit");
      orders.subscription("copy");
      byCustomer.swift(
          "two",
          Long.class,
          (context, out) -> {
            ValueState<Long> first = context.register(States.value("first", Long.class));
            context.register(States.value("second", Long.class));
            return order -> first.set(first.get().orElse(order.cents));
          });
    }
  }

  private final Shop shop = new Shop();

  @RegisterExtension final PipelineExtension apus = PipelineExtension.of(() -> shop.pipeline);

  @BeforeEach
  void order(PipelineDriver driver) {
    driver.input(shop.orders).send(new Order("ann", 5), new Order("ann", 3));
  }

  @Test
  void handlesGiveOutputAndState(PipelineDriver driver) {
    assertThat(driver.output(shop.totals).records())
        .containsExactly(new KeyValue<>("ann", 5L), new KeyValue<>("ann", 8L));
    assertThat(driver.query(shop.totals, "ann")).contains(8L);
    assertThat(driver.query(shop.largest, "bob")).isEmpty();
    assertThat(driver.scan(shop.totals)).isEqualTo(Map.of("ann", 8L));
    assertThat(driver.scan(shop.largest)).isEqualTo(Map.of("ann", 5L));
  }

  @Test
  void thoseOfAnotherBuildDoAsWell(PipelineDriver driver) {
    Shop other = new Shop();
    driver.input(other.orders).send(new Order("ann", 1));

    assertThat(driver.query(other.totals, "ann")).contains(9L);
    assertThat(driver.output(other.totals).records()).hasSize(3);
    try (PipelineDriver faultless =
        FaultCheck.of(() -> new Shop().pipeline)
            .input(other.orders, List.of(new Order("bob", 2)))
            .run(2)) {
      assertThat(faultless.scan(other.totals)).isEqualTo(Map.of("bob", 2L));
    }
  }

  @Test
  void namesGiveHandles(PipelineDriver driver) {
    assertThat(driver.query(driver.state("totals"), "ann")).contains(8L);
    assertThat(driver.query(driver.state("two/first"), "ann")).contains(5L);
    assertThat(driver.query(driver.table("last"), "ann")).contains(new Order("ann", 3));
  }

  @Test
  void whatFitsNothingOrSeveralSaysWhatThereIs(PipelineDriver driver) {
    assertThatThrownBy(() -> driver.state("two")).hasMessageContaining("[two/first, two/second]");
    assertThatThrownBy(() -> driver.state("total")).hasMessageContaining("totals/value");
    assertThatThrownBy(() -> driver.table("first")).hasMessageContaining("[last]");
    assertThatThrownBy(() -> driver.output(shop.orders)).hasMessageContaining("[audit, copy]");
    assertThatThrownBy(() -> driver.output(new Shop().orders.rejected()))
        .hasMessageContaining("sinks []");
    assertThatThrownBy(() -> driver.input(Pipeline.named("other").inbox("sales", Order.class)))
        .hasMessageContaining("no source 'sales'");
  }
}
