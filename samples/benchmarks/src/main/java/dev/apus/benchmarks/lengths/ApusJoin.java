package dev.apus.benchmarks.lengths;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.benchmarks.lengths.Inputs.Order;
import dev.apus.benchmarks.lengths.Inputs.Payment;
import dev.apus.connector.Sinks;
import dev.apus.time.Watermarks;
import java.nio.file.Path;
import java.time.Duration;

/** Prints each order that has a payment within an hour of it, and runs until it is stopped. */
public class ApusJoin {
  public static void main(String[] arguments) {
    Pipeline pipeline = Pipeline.named("join");
    var orders = pipeline.inbox("orders", Order.class);
    var payments = pipeline.inbox("payments", Payment.class);
    orders.watermarks(Watermarks.ofMillis(Order::time, Duration.ZERO));
    payments.watermarks(Watermarks.ofMillis(Payment::time, Duration.ZERO));
    orders
        .keyBy(Order::id)
        .join(payments.keyBy(Payment::order), Duration.ofHours(-1), Duration.ofHours(1))
        .inner("paid", String.class, (order, payment) -> order.item() + " " + payment.cents())
        .sink(
            "print", Sinks.delivering(String.class, d -> d.records().forEach(System.out::println)));

    Job job = Engine.embedded(Path.of("state")).start(pipeline);
    Inputs.ORDERS.forEach(orders.in(job)::sendAndWait);
    Inputs.PAYMENTS.forEach(payments.in(job)::sendAndWait);
    job.await();
  }
}
