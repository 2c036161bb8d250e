package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.apus.codec.Codec;
import dev.apus.function.KeyFunction;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.support.Collector;
import dev.apus.time.TimeDomain;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that name no codec, and use a job only through typed handles. */
class HandlesTest {
  record Order(String customer, long cents) {}

  record Total(long orders, long cents) {}

  record Link(URI target) {}

  private static final ListSpec<Long> AMOUNTS = States.list("amounts", Long.class);

  @TempDir Path folder;

  private final Pipeline pipeline = Pipeline.named("shop").parallelism(2);
  private final SourceStream<Order> orders = pipeline.inbox("orders", Order.class);
  private final KeyedStream<String, Order> byCustomer = orders.keyBy(Order::customer);

  @Test
  void inboxesStatesTablesAndSubscriptionsAreReachedThroughTheirHandles() {
    ValueStream<String, Total> totals =
        byCustomer.fold(
            "totals",
            new Total(0, 0),
            (total, order) -> new Total(total.orders + 1, total.cents + order.cents));
    totals.subscription("changes");
    KeyedState<String, Long> largest = KeyedState.of(byCustomer.max("largest", Order::cents));
    KeyedState<String, List<Long>> amounts = byCustomer.state(AMOUNTS);
    keepAmounts("history");
    KeyedState<String, Order> least = byCustomer.state(byCustomer.minBy("least", Order::cents));
    Table<Long, Long> sizes = byCustomer.toTable("last").groupBy(Order::cents).count("sizes");

    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(pipeline);
      Collector<KeyValue<String, Total>> changes =
          Collector.on(totals.subscriptionIn(job), 9, any -> true);
      orders.in(job).sendAndWait(new Order("ann", 5));
      orders.in(job).sendAndWait(new Order("ann", 3), "till", 1);
      orders.in(job).sendAndWait(new Order("ann", 3), "till", 1);
      totals.in(job).set("bob", new Total(7, 7));

      assertThat(changes.awaitValues(2)).last().isEqualTo(new KeyValue<>("ann", new Total(2, 8)));
      assertThat(job.catchUpAndWait()).isEqualTo(Job.Outcome.DRAINED);
      assertThat(totals.in(job).scan())
          .containsExactlyInAnyOrder(
              new KeyValue<>("ann", new Total(2, 8)), new KeyValue<>("bob", new Total(7, 7)));
      assertThat(largest.in(job).get("ann")).contains(5L);
      assertThat(least.in(job).get("ann")).contains(new Order("ann", 3));
      assertThat(totals.state().get(engine.journal().state("shop"), "ann"))
          .contains(new Total(2, 8));
      assertThat(amounts.in(job).get("ann")).contains(List.of(5L, 3L));
      assertThat(sizes.in(job).get(3L)).contains(1L);
    }
    assertThat(pipeline.inboxes()).containsOnlyKeys("orders");
    assertThat(pipeline.tables()).containsOnlyKeys("last", "sizes");
    assertThat(pipeline.states())
        .extracting(
            KeyedState::step, KeyedState::name, state -> state.codec().orElseThrow().schema())
        .containsExactlyInAnyOrder(
            tuple("totals", "value", Codec.ofRecord(Total.class).schema()),
            tuple("largest", "max", Codec.LONG.schema()),
            tuple("least", "minBy", Codec.of(Order.class).schema()),
            tuple("history", "amounts", Codec.listOf(Codec.LONG).schema()));
  }

  @Test
  void aJobThatWasWrittenWithCodecsContinuesInTheShortForms() {
    Pipeline before = Pipeline.named("shop").parallelism(2);
    before
        .inbox("orders", Codec.ofRecord(Order.class))
        .keyBy(Order::customer, Codec.STRING)
        .sum("spent", Order::cents);
    KeyedState<String, Long> spent = KeyedState.of(byCustomer.sum("spent", Order::cents));

    assertThat(pipeline.describe()).isEqualTo(before.describe());
    try (Engine engine = Engine.embedded(folder)) {
      for (Pipeline build : List.of(before, pipeline)) {
        try (Job job = engine.start(build)) {
          orders.in(job).sendAndWait(new Order("ann", 5));
          job.catchUpAndWait();
        }
      }
      assertThat(spent.in(engine.start(pipeline)).get("ann")).contains(10L);
    }
  }

  @Test
  void aBlockingFormThrowsTheCauseItself() {
    byCustomer.count("count");
    try (Engine engine = Engine.embedded(folder)) {
      Inbox<Order> inbox = orders.in(engine.start(pipeline));

      assertThatThrownBy(() -> inbox.sendAndWait(new Order("ann", 1), "till", 2))
          .isInstanceOf(ApusException.class)
          .hasMessageContaining("till");
    }
  }

  @Test
  void aHandleThatFitsNoStepOrTwoSaysSo() {
    KeyedState<String, List<Long>> amounts = byCustomer.state(AMOUNTS);
    byCustomer.count("count");
    assertThatThrownBy(amounts::step).hasMessageContainingAll("'amounts'", "steps []");

    keepAmounts("first");
    keepAmounts("second");
    assertThatThrownBy(amounts::step).hasMessageContaining("[first, second]");
    assertThatThrownBy(() -> KeyedState.of(byCustomer.countWindow(2).sum("pairs", Order::cents)))
        .hasMessageContaining("'pairs' is no running aggregation");
  }

  @Test
  void keysGetTheCodecOfWhatTheirFunctionGives() {
    Object unserializable = new Object();

    assertThat(orders.keyBy(Order::cents).keys).isSameAs(Codec.LONG);
    assertThat(orders.keyBy(order -> order.customer + unserializable).keys).isSameAs(Codec.STRING);
    assertThat(orders.keyBy(order -> Instant.EPOCH).keys).isSameAs(Codec.INSTANT);
    assertThat(orders.keyBy(order -> order).keys.schema())
        .isEqualTo(Codec.ofRecord(Order.class).schema());
    assertThat(orders.keyBy(order -> TimeDomain.EVENT_TIME).keys.schema())
        .isEqualTo(Codec.ofEnum(TimeDomain.class).schema());
    assertThat(
            orders.keyBy(
                    new KeyFunction<Order, Integer>() {
                      private static final long serialVersionUID = 1;

                      @Override
                      public Integer apply(Order order) {
                        return 1;
                      }
                    })
                .keys)
        .isSameAs(Codec.INT);
  }

  @Test
  void whereNoCodecFollowsTheErrorSaysWhatToGive() {
    assertThatThrownBy(() -> orders.keyBy(order -> List.of(order.customer)))
        .hasMessageContainingAll("gives List", "pass a Codec");
    assertThatThrownBy(() -> orders.keyBy(order -> new KeyValue<>(1, 2)))
        .hasMessageContaining("gives KeyValue");
    assertThatThrownBy(() -> orders.keyBy(order -> URI.create(order.customer)))
        .hasMessageContaining("gives URI");
    assertThatThrownBy(() -> pipeline.inbox("links", Link.class))
        .hasMessageContaining("No codec for Link.target");
    assertThatThrownBy(() -> pipeline.inbox("links", URI.class))
        .hasMessageContainingAll("No codec for URI", "give a Codec");
    assertThatThrownBy(() -> byCustomer.fold("all", List.<Order>of(), (all, order) -> all))
        .hasMessageContaining("Give the fold its codec");
  }

  private void keepAmounts(String step) {
    byCustomer.swift(
        step,
        Long.class,
        (context, out) -> {
          ListState<Long> amounts = context.register(AMOUNTS);
          return order -> amounts.add(order.cents);
        });
  }
}
