package dev.apus.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.KeyedStream;
import dev.apus.Pipeline;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The pipeline that this module's tests share. */
final class Shop {
  record Order(String customer, long cents) {}

  static final ApplicationContextRunner RUNNER =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(ApusAutoConfiguration.class));

  private Shop() {}

  /** An order of less than nothing fails the job. */
  static Pipeline pipeline() {
    Pipeline pipeline = Pipeline.named("shop").parallelism(1);
    KeyedStream<String, Order> orders =
        pipeline.inbox("orders", Order.class).keyBy(Order::customer);
    orders.sum("total-spent", Shop::centsOf);
    orders.toTable("last").groupBy(Order::cents).count("sizes");
    return pipeline;
  }

  private static long centsOf(Order order) {
    if (order.cents < 0) {
      throw new IllegalArgumentException("no refunds");
    }
    return order.cents;
  }

  /** What Boot would print for a start that has failed. */
  static String reportOf(ApplicationContextRunner runner) {
    StringBuilder report = new StringBuilder();
    runner.run(
        context -> {
          assertThat(context).hasFailed();
          FailureAnalysis analysis = new ApusFailureAnalyzer().analyze(context.getStartupFailure());
          assertThat(analysis).as("an analysis of %s", context.getStartupFailure()).isNotNull();
          report.append(analysis.getDescription()).append('\n').append(analysis.getAction());
        });
    return report.toString();
  }
}
