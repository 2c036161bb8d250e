package dev.apus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.ListSource;
import dev.apus.support.Results;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two keyed streams of different types meet in one key's state. */
class ConnectedStreamsTest {
  record Order(int id, String item) {}

  private static final Codec<Order> ORDER = Codec.ofRecord(Order.class);
  private static final ValueSpec<String> ITEM = States.value("item", Codec.STRING);
  private static final ValueSpec<Boolean> PAID = States.value("paid", Codec.BOOLEAN);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachOrderMeetsItsPaymentOnceThroughCrashesAndARescale(boolean swift) {
    List<Order> orders =
        IntStream.range(0, 30).mapToObj(id -> new Order(id, "item-" + id)).toList();
    List<Integer> payments = IntStream.rangeClosed(1, 30).mapToObj(i -> 31 - i).toList();
    Simulation.forSeeds(
        15,
        simulation -> {
          Results<Order> shipped = new Results<>(ORDER);
          for (int parallelism : List.of(3, 2)) {
            Pipeline pipeline = Pipeline.named("shop").parallelism(parallelism);
            ConnectedStreams<Integer, Order, Integer> both =
                pipeline
                    .source("orders", ListSource.of(ORDER, orders))
                    .keyBy(Order::id, Codec.INT)
                    .connect(
                        pipeline
                            .source("payments", ListSource.of(Codec.INT, payments))
                            .keyBy(id -> id, Codec.INT));
            (swift
                    ? both.swift("match", ORDER, ConnectedStreamsTest::match)
                    : both.transform("match", ORDER, ConnectedStreamsTest::match))
                .sink("shipped", shipped.sink());
            simulation.start(pipeline).runFor(simulation.random().nextInt(300));
          }
          simulation.await();

          assertThat(shipped.records()).containsExactlyInAnyOrderElementsOf(orders.subList(1, 30));
          assertThat(simulation.scan("match", ITEM, Codec.INT)).isEqualTo(Map.of(0, "item-0"));
          assertThat(simulation.scan("match", PAID, Codec.INT)).isEqualTo(Map.of(30, true));
        });
  }

  private static CoProcessor.Handlers<Order, Integer> match(
      KeyedContext<Integer> context, Output<Order> out) {
    ValueState<String> item = context.register(ITEM);
    ValueState<Boolean> paid = context.register(PAID);
    Runnable shipIfComplete =
        () -> {
          if (item.get().isPresent() && paid.orElse(false)) {
            out.emit(new Order(context.key(), item.get().orElseThrow()));
            item.clear();
            paid.clear();
          }
        };
    return CoProcessor.handlers(
        order -> {
          item.set(order.item());
          shipIfComplete.run();
        },
        payment -> {
          paid.set(true);
          shipIfComplete.run();
        });
  }
}
