package dev.apus.shop;

import dev.apus.Pipeline;
import dev.apus.SortOrder;
import dev.apus.jdbc.Jdbc;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Keeps the ten customers who have spent most, in Apus's state and in PostgreSQL. */
@SpringBootApplication(proxyBeanMethods = false)
public class ShopApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(ShopApplication.class, arguments);
  }

  @Bean
  Pipeline shop(DataSource database) {
    Pipeline pipeline = Pipeline.named("shop");
    pipeline
        .inbox("orders", Order.class)
        .keyBy(Order::id)
        .toTable("latest")
        .groupBy(Order::customer)
        .sum("spent", Order::cents)
        .map("customers", Customer.class, Customer::new)
        .groupAll()
        .top("best", 10, SortOrder.descending(Customer::cents))
        .mirror("best-copy", Jdbc.of(database).mirror("best_customers", Customer.class, "name"));
    return pipeline;
  }
}
