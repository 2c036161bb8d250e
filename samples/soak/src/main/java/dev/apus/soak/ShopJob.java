package dev.apus.soak;

import dev.apus.DataStream;
import dev.apus.JoinStream;
import dev.apus.Pipeline;
import dev.apus.WindowStream;
import dev.apus.codec.Codec;
import dev.apus.files.Text;
import dev.apus.function.Timers;
import dev.apus.soak.ShopInput.Order;
import dev.apus.soak.ShopInput.Payment;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.MergingAggregator;
import dev.apus.state.ReducingSpec;
import dev.apus.state.ReducingState;
import dev.apus.state.States;
import dev.apus.time.TimeDomain;
import dev.apus.time.Watermarks;
import dev.apus.time.WindowResult;
import dev.apus.time.Windows;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** The job under test. {@link ShopOracle} computes the same rows without Apus. */
record ShopJob(ShopInput input, Pace pace, long end, Path output, Defect defect) {
  static final int MAX_DELAY_MILLIS = 2_000;
  static final int WINDOW_MILLIS = 15_000;
  static final int SLIDE_MILLIS = 5_000;
  static final int PAYMENT_TERM_MILLIS = 5_000;

  /** A basket is one shop's part of this many orders in a row, so its key is never seen again. */
  static final int BASKET_SPAN = 4_000;

  private static final Duration MAX_DRIFT = Duration.ofSeconds(10);
  private static final ReducingSpec<Long> BALANCE =
      States.reducing("balance", Codec.LONG, Long::sum);
  private static final ListSpec<Long> ITEMS = States.list("items", Codec.LONG);

  record Booked(Order order, long balance) {}

  record Takings(long orders, long cents) {
    Takings plus(Takings other) {
      return new Takings(orders + other.orders, cents + other.cents);
    }
  }

  static long basketOf(Order order) {
    return order.id() / BASKET_SPAN * BASKET_SPAN + order.shop();
  }

  /** No order of the basket has a number or a time beyond this. */
  static long endOf(long basket) {
    return (basket / BASKET_SPAN + 1) * BASKET_SPAN;
  }

  Pipeline pipeline(int parallelism) {
    Pipeline pipeline = Pipeline.named("soak").parallelism(parallelism);
    DataStream<Order> orders = source(pipeline, "orders", Order.class, input::order, Order::time);
    DataStream<Payment> payments =
        source(pipeline, "payments", Payment.class, input::payment, Payment::time);
    DataStream<Booked> booked = balances(orders);
    booked
        .flatMap(
            "balance-rows",
            Codec.STRING,
            (each, out) -> {
              for (int i = 0; i < defect.copiesOfRow(each.order.id()); i++) {
                out.emit(ExpectedRows.balance(each.order.id(), each.order.account(), each.balance));
              }
            })
        .union(baskets(booked))
        .union(takings(orders))
        .union(settlements(orders, payments))
        .sink("rows", Text.write(output));
    return pipeline;
  }

  private <T extends Record> DataStream<T> source(
      Pipeline pipeline,
      String name,
      Class<T> type,
      LongFunction<T> records,
      ToLongFunction<T> time) {
    return pipeline
        .source(name, new PacedSource<>(Codec.ofRecord(type), records, pace, end))
        .watermarks(
            Watermarks.ofMillis(time, Duration.ofMillis(MAX_DELAY_MILLIS))
                .alignedWithin(MAX_DRIFT));
  }

  /**
   * Swift state that lasts for the whole run, so that one slip spoils all later rows of its key.
   */
  private static DataStream<Booked> balances(DataStream<Order> orders) {
    return orders
        .keyBy(Order::account, Codec.INT)
        .swift(
            "balances",
            Codec.ofRecord(Booked.class),
            (context, out) -> {
              ReducingState<Long> balance = context.register(BALANCE);
              return order -> out.emit(new Booked(order, balance.add(order.cents())));
            });
  }

  /** A Transform whose keys come and go, with list state and timers. */
  private DataStream<String> baskets(DataStream<Booked> booked) {
    return booked
        .keyBy(each -> basketOf(each.order), Codec.LONG)
        .transform(
            "baskets",
            Codec.STRING,
            (context, out) -> {
              ListState<Long> items = context.register(ITEMS);
              Timers timers = context.timers();
              context.onOpen(defect::onOpen);
              context.onTimer(
                  timer -> {
                    List<Long> balances = items.get();
                    long sum = balances.stream().mapToLong(Long::longValue).sum();
                    out.emit(ExpectedRows.basket(context.key(), balances.size(), sum));
                    if (defect != Defect.LEAK) {
                      items.clear();
                    }
                  });
              return each -> {
                if (context.isLate()) {
                  out.emit(ExpectedRows.late("baskets", each.order.id()));
                } else {
                  items.add(each.balance);
                  timers.set(TimeDomain.EVENT_TIME, endOf(context.key()));
                }
              };
            });
  }

  private static DataStream<String> takings(DataStream<Order> orders) {
    Codec<Takings> codec = Codec.ofRecord(Takings.class);
    WindowStream<WindowResult<Integer, Takings>, Order> takings =
        orders
            .keyBy(Order::shop, Codec.INT)
            .window(
                Windows.sliding(Duration.ofMillis(WINDOW_MILLIS), Duration.ofMillis(SLIDE_MILLIS)))
            .aggregate(
                "takings",
                codec,
                codec,
                MergingAggregator.of(
                    () -> new Takings(0, 0),
                    (sum, order) -> sum.plus(new Takings(1, order.cents())),
                    Takings::plus,
                    sum -> sum));
    return takings
        .map(
            "takings-rows",
            Codec.STRING,
            result ->
                ExpectedRows.takings(
                    result.key(),
                    result.window().end().toEpochMilli(),
                    result.value().orders,
                    result.value().cents))
        .union(lateRows("takings", takings.late(), Order::id));
  }

  private static DataStream<String> settlements(
      DataStream<Order> orders, DataStream<Payment> payments) {
    JoinStream<String, Order, Payment> settlements =
        orders
            .keyBy(Order::id, Codec.LONG)
            .join(
                payments.keyBy(Payment::order, Codec.LONG),
                Duration.ZERO,
                Duration.ofMillis(PAYMENT_TERM_MILLIS))
            .leftOuter(
                "settlements",
                Codec.STRING,
                (order, payment) ->
                    payment
                        .map(found -> ExpectedRows.paid(order.id(), found.id()))
                        .orElseGet(() -> ExpectedRows.unpaid(order.id())));
    return settlements
        .union(lateRows("orders", settlements.lateFirst(), Order::id))
        .union(lateRows("payments", settlements.lateSecond(), Payment::id));
  }

  private static <T> DataStream<String> lateRows(
      String where, DataStream<T> late, ToLongFunction<T> id) {
    return late.map(
        "late-" + where, Codec.STRING, each -> ExpectedRows.late(where, id.applyAsLong(each)));
  }
}
