package dev.apus.benchmarks.tables;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.apus.benchmarks.workload.SplitMix;
import java.util.Comparator;
import java.util.List;

/** What is asked of the tables. A result has a key and up to two more columns. */
enum TableQuery {
  /** Each customer, with the sum of its orders. */
  AGGREGATE("table-aggregate"),

  /** Each order, with its customer's region and its amount. */
  JOIN("table-join"),

  /** The three largest orders of each customer, with the customer and the amount. Ties go by id. */
  TOP("top-n");

  static final int TOP_SIZE = 3;

  final String caseName;

  TableQuery(String caseName) {
    this.caseName = caseName;
  }

  /** Hashes are added up, and subtracted for a row that is taken back. */
  static long hashOf(long key, long first, long second) {
    return SplitMix.hash(SplitMix.hash(SplitMix.hash(key) + first) + second);
  }

  List<Edits.Input> inputs() {
    return this == JOIN ? List.of(Edits.Input.values()) : List.of(Edits.Input.ORDERS);
  }

  /** The sum of the hashes of the rows that a batch computation gives. */
  long expected(Edits edits) {
    List<Edit> orders = edits.finalRows(Edits.Input.ORDERS);
    List<Edit> customers = edits.finalRows(Edits.Input.CUSTOMERS);
    return switch (this) {
      case AGGREGATE ->
          orders.stream()
              .collect(groupingBy(Edit::parent, summingLong(Edit::amount)))
              .entrySet()
              .stream()
              .mapToLong(total -> hashOf(total.getKey(), total.getValue(), 0))
              .sum();
      case JOIN ->
          orders.stream()
              .mapToLong(
                  order ->
                      hashOf(
                          order.id(), customers.get((int) order.parent()).parent(), order.amount()))
              .sum();
      case TOP ->
          orders.stream().collect(groupingBy(Edit::parent)).values().stream()
              .flatMap(
                  own ->
                      own.stream()
                          .sorted(
                              Comparator.comparing(Edit::amount).reversed().thenComparing(Edit::id))
                          .limit(TOP_SIZE))
              .mapToLong(order -> hashOf(order.id(), order.parent(), order.amount()))
              .sum();
    };
  }
}
