package dev.apus.benchmarks.tables;

/**
 * A change of an order, whose parent is its customer, or of a customer, whose parent is a region.
 *
 * @param amount 0 for a delete
 */
record Edit(long id, long parent, long amount) {
  boolean isDelete() {
    return amount == 0;
  }
}
