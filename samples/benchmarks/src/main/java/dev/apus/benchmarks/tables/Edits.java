package dev.apus.benchmarks.tables;

import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.SplitMix;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The changes of a million orders and ten thousand customers. A tenth of the orders' changes are
 * deletes, and of the rest a tenth name another customer than the order's usual one. Each key's
 * changes are in one partition.
 *
 * @param count of the orders' changes in each partition
 */
record Edits(long seed, long count) {
  static final int ORDERS = 1_000_000;
  static final int CUSTOMERS = 10_000;
  private static final int ORDER_CHANGES_PER_CUSTOMER_CHANGE = 1000;
  private static final int CUSTOMERS_PER_PARTITION = CUSTOMERS / Generator.PARTITIONS;
  private static final int REGIONS = 100;
  private static final int AMOUNTS = 100_000;

  /** The two tables. */
  enum Input {
    ORDERS,
    CUSTOMERS
  }

  /** Of one partition. */
  long countOf(Input input) {
    return input == Input.ORDERS ? count : customerChangesAfter(count);
  }

  /** All customers are there from the start, and then change in step with the orders. */
  static long customerChangesAfter(long orderChanges) {
    return CUSTOMERS_PER_PARTITION + orderChanges / ORDER_CHANGES_PER_CUSTOMER_CHANGE;
  }

  Edit get(Input input, int partition, long index) {
    long chance = SplitMix.hash((seed << 40) + index * Generator.PARTITIONS + partition);
    long more = SplitMix.hash(chance);
    if (input == Input.CUSTOMERS) {
      long place = index < CUSTOMERS_PER_PARTITION ? index : below(CUSTOMERS_PER_PARTITION, chance);
      return new Edit(place * Generator.PARTITIONS + partition, below(REGIONS, more), 1);
    }
    long id = below(ORDERS / Generator.PARTITIONS, chance) * Generator.PARTITIONS + partition;
    long percent = below(100, chance << 32);
    if (percent < 10) {
      return new Edit(id, 0, 0);
    }
    long customer = below(CUSTOMERS, percent < 19 ? more << 32 : SplitMix.hash(id));
    return new Edit(id, customer, 1 + below(AMOUNTS, more));
  }

  /** Each key's last change, by a plain loop. */
  List<Edit> finalRows(Input input) {
    Edit[] rows = new Edit[input == Input.ORDERS ? ORDERS : CUSTOMERS];
    Arrays.fill(rows, new Edit(0, 0, 0));
    for (int partition = 0; partition < Generator.PARTITIONS; partition++) {
      for (long index = 0; index < countOf(input); index++) {
        Edit edit = get(input, partition, index);
        rows[(int) edit.id()] = edit;
      }
    }
    return Stream.of(rows).filter(row -> !row.isDelete()).toList();
  }

  /** Takes the top half of the bits. */
  private static long below(int bound, long chance) {
    return ((chance >>> Integer.SIZE) * bound) >>> Integer.SIZE;
  }
}
