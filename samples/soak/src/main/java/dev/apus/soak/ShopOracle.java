package dev.apus.soak;

import dev.apus.soak.ShopInput.Order;
import dev.apus.soak.ShopInput.Payment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Computes the rows of {@link ShopJob} in one pass over the input, with nothing of Apus. */
final class ShopOracle {
  /**
   * How many records after its end a window, a basket or an order is closed. That is beyond the
   * reach of any record, and later than the job's watermarks close it.
   */
  static final int HORIZON = ShopInput.REACH + 2 * ShopJob.MAX_DELAY_MILLIS;

  private record Sum(int count, long total) {
    Sum plus(Sum other) {
      return new Sum(count + other.count, total + other.total);
    }
  }

  private final ShopInput input;
  private final Consumer<String> rows;
  private final long[] latestOrders = noTimes();
  private final long[] latestPayments = noTimes();
  private final Map<Integer, Long> balances = new HashMap<>();
  private final NavigableMap<Long, Sum> baskets = new TreeMap<>();
  private final NavigableMap<Long, Map<Integer, Sum>> windowsByEnd = new TreeMap<>();
  private final NavigableMap<Long, Order> openOrders = new TreeMap<>();
  private final Set<Long> paidOrders = new HashSet<>();
  private long position;

  ShopOracle(ShopInput input, Consumer<String> rows) {
    this.input = input;
    this.rows = rows;
  }

  /** The number of the next order and payment. */
  long position() {
    return position;
  }

  void advanceTo(long end) {
    for (; position < end; position++) {
      take(input.order(position));
      take(input.payment(position));
      closeBefore(position - HORIZON);
    }
  }

  void finish() {
    closeBefore(Long.MAX_VALUE);
  }

  private void take(Order order) {
    long balance = balances.merge(order.account(), order.cents(), Long::sum);
    rows.accept(ExpectedRows.balance(order.id(), order.account(), balance));
    if (isLate(latestOrders, order.id(), order.time())) {
      rows.accept(ExpectedRows.late("baskets", order.id()));
      rows.accept(ExpectedRows.late("takings", order.id()));
      rows.accept(ExpectedRows.late("orders", order.id()));
      return;
    }
    baskets.merge(ShopJob.basketOf(order), new Sum(1, balance), Sum::plus);
    long paneStart = order.time() - Math.floorMod(order.time(), ShopJob.SLIDE_MILLIS);
    for (long end = paneStart + ShopJob.WINDOW_MILLIS;
        end > paneStart;
        end -= ShopJob.SLIDE_MILLIS) {
      windowsByEnd
          .computeIfAbsent(end, absent -> new HashMap<>())
          .merge(order.shop(), new Sum(1, order.cents()), Sum::plus);
    }
    openOrders.put(order.id(), order);
  }

  private void take(Payment payment) {
    if (isLate(latestPayments, payment.id(), payment.time())) {
      rows.accept(ExpectedRows.late("payments", payment.id()));
      return;
    }
    Order order = openOrders.get(payment.order());
    if (order != null
        && payment.time() >= order.time()
        && payment.time() <= order.time() + ShopJob.PAYMENT_TERM_MILLIS) {
      rows.accept(ExpectedRows.paid(order.id(), payment.id()));
      paidOrders.add(order.id());
    }
  }

  private void closeBefore(long limit) {
    while (!baskets.isEmpty() && ShopJob.endOf(baskets.firstKey()) < limit) {
      Map.Entry<Long, Sum> basket = baskets.pollFirstEntry();
      rows.accept(
          ExpectedRows.basket(basket.getKey(), basket.getValue().count, basket.getValue().total));
    }
    while (!windowsByEnd.isEmpty() && windowsByEnd.firstKey() < limit) {
      Map.Entry<Long, Map<Integer, Sum>> windows = windowsByEnd.pollFirstEntry();
      long end = windows.getKey();
      windows
          .getValue()
          .forEach(
              (shop, sum) -> rows.accept(ExpectedRows.takings(shop, end, sum.count, sum.total)));
    }
    while (!openOrders.isEmpty() && openOrders.firstKey() < limit) {
      long order = openOrders.pollFirstEntry().getKey();
      if (!paidOrders.remove(order)) {
        rows.accept(ExpectedRows.unpaid(order));
      }
    }
  }

  private static boolean isLate(long[] latest, long n, long time) {
    int partition = ShopInput.partitionOf(n);
    latest[partition] = Math.max(latest[partition], time);
    return latest[partition] - time > ShopJob.MAX_DELAY_MILLIS;
  }

  private static long[] noTimes() {
    long[] times = new long[ShopInput.PARTITIONS];
    Arrays.fill(times, Long.MIN_VALUE);
    return times;
  }
}
