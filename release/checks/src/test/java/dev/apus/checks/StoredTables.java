package dev.apus.checks;

import dev.apus.Engine;
import dev.apus.GroupedTable;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.Pipeline;
import dev.apus.SortOrder;
import dev.apus.Table;
import dev.apus.codec.Codec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The tables that a fixture holds. As {@link StoredJob}, it may only change as a user's program
 * could.
 */
final class StoredTables {
  /** An order of 0 cents is cancelled. */
  record Order(String id, String customer, long cents) {}

  record Customer(String id, String town) {}

  private static final Codec<Order> ORDER = Codec.ofRecord(Order.class);
  private static final Codec<Customer> CUSTOMER = Codec.ofRecord(Customer.class);

  private final Pipeline pipeline = Pipeline.named("tables");
  private final List<Table<String, ?>> results;

  StoredTables() {
    Table<String, Order> orders =
        pipeline
            .inbox("order-changes", ORDER)
            .keyBy(Order::id, Codec.STRING)
            .toTable("orders", order -> order.cents() == 0);
    Table<String, Customer> customers =
        pipeline
            .inbox("customer-changes", CUSTOMER)
            .keyBy(Customer::id, Codec.STRING)
            .toTable("customers");
    GroupedTable<String, String, Order> byCustomer = orders.groupBy(Order::customer, Codec.STRING);
    results =
        List.of(
            byCustomer.sum("sum", Order::cents),
            byCustomer.average("average", Order::cents),
            byCustomer.min("min", Order::cents, Codec.LONG),
            byCustomer
                .top("top", 1, SortOrder.descending(Order::cents))
                .map("cents", Codec.LONG, (id, order) -> order.cents()),
            orders
                .join(customers, Order::customer)
                .inner("towns", Codec.STRING, (order, customer) -> customer.town()));
  }

  void store(Engine engine) {
    try (Job job = engine.start(pipeline.parallelism(2))) {
      send(
          job,
          new Customer("ann", "Oslo"),
          Stream.of(
              new Order("a", "ann", 1),
              new Order("b", "ann", 20),
              new Order("c", "ann", 300),
              new Order("d", "ann", 4000)));
    }
  }

  /** Takes the least and the greatest of the stored orders back, and returns each result. */
  List<Map<String, ?>> change(Engine engine) {
    try (Job job = engine.start(pipeline.parallelism(3))) {
      send(
          job,
          new Customer("ann", "Rome"),
          Stream.of(new Order("a", "ann", 0), new Order("d", "ann", 0)));
      List<Map<String, ?>> rows = new ArrayList<>();
      results.forEach(
          table ->
              rows.add(
                  table.in(job).scan().collect(Collectors.toMap(KeyValue::key, KeyValue::value))));
      return rows;
    }
  }

  private static void send(Job job, Customer customer, Stream<Order> orders) {
    job.inbox("customer-changes", CUSTOMER).send(customer).toCompletableFuture().join();
    Inbox<Order> inbox = job.inbox("order-changes", ORDER);
    orders.forEach(order -> inbox.send(order).toCompletableFuture().join());
    job.catchUp().toCompletableFuture().join();
  }
}
