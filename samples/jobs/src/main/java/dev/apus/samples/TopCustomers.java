package dev.apus.samples;

import dev.apus.KeyValue;
import dev.apus.Rank;
import dev.apus.SortOrder;
import dev.apus.Table;
import dev.apus.console.ConsoleJob;
import dev.apus.console.JobSetup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Tables: orders are edited and deleted, customers move and go, and each region's ranking follows.
 */
@Command(name = "top-customers", description = "Rank each region's customers by their orders.")
public final class TopCustomers implements ConsoleJob {
  /** A delete needs only its id, and any other row is rejected unless it is whole. */
  record Order(
      String id, Optional<String> customer, Optional<Long> amount, Optional<Boolean> deleted) {
    Order {
      if (!deleted.orElse(false) && (customer.isEmpty() || amount.isEmpty())) {
        throw new IllegalArgumentException("an order needs a customer and an amount");
      }
    }
  }

  record Customer(String id, Optional<String> region, Optional<Boolean> deleted) {
    Customer {
      if (!deleted.orElse(false) && region.isEmpty()) {
        throw new IllegalArgumentException("a customer needs a region");
      }
    }
  }

  record Total(String region, long amount) {}

  record Place(String region, int rank, String customer, long total) {
    static Place of(Rank<String> rank, KeyValue<String, Total> holder) {
      return new Place(rank.group(), rank.rank(), holder.key(), holder.value().amount);
    }
  }

  private static final String EXAMPLE_CUSTOMERS =
      "id,region,deleted\nada,north,false\nbob,north,false\ncyd,north,false\ncyd,south,false\n";

  @Option(
      names = "--customers",
      paramLabel = "PATH",
      description =
          "CSV of id,region,deleted: a file, or a folder of files. Required with --input.")
  private @Nullable Path customerFiles;

  @Override
  public void define(JobSetup setup) {
    Table<String, Customer> customers =
        setup
            .readFurtherCsv("customers", customerFiles, Customer.class, EXAMPLE_CUSTOMERS)
            .keyBy(Customer::id)
            .toTable("addresses", customer -> customer.deleted.orElse(false));
    Table<Rank<String>, Place> best =
        setup
            .readCsv(Order.class, csv -> csv)
            .keyBy(Order::id)
            .toTable("orders", order -> order.deleted.orElse(false))
            .groupBy(order -> order.customer.orElseThrow())
            .sum("spent", order -> order.amount.orElseThrow())
            .join(customers)
            .inner(
                "totals",
                Total.class,
                (spent, customer) -> new Total(customer.region.orElseThrow(), spent))
            .groupBy(Total::region)
            .ranked("best", 3, SortOrder.descending(Total::amount))
            .map("places", Place.class, Place::of);
    setup.write(best, Place.class, Comparator.comparing(Place::region).thenComparing(Place::rank));
  }

  @Override
  public void writeExample(Path folder) throws IOException {
    Files.writeString(
        folder.resolve("orders.csv"),
        "id,customer,amount,deleted\no1,ada,30,false\no2,bob,50,false\no3,cyd,20,false\no4,bob,5,false\no2,,,true\n");
  }
}
