package dev.apus.benchmarks.lengths;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;

/** What the averages and the joins are sent. The last records only close the earlier windows. */
final class Inputs {
  record Reading(String sensor, long time, double temperature) implements Serializable {}

  record Order(String id, long time, String item) implements Serializable {}

  record Payment(String order, long time, long cents) implements Serializable {}

  static final List<Reading> READINGS =
      List.of(
          new Reading("attic", at("09:10"), 9),
          new Reading("cellar", at("09:20"), 4),
          new Reading("attic", at("09:50"), 7),
          new Reading("attic", at("10:00"), 5),
          new Reading("attic", at("20:00"), 0));

  static final List<Order> ORDERS =
      List.of(
          new Order("a", at("09:00"), "kettle"),
          new Order("b", at("09:10"), "lamp"),
          new Order("c", at("09:50"), "chair"),
          new Order("d", at("20:00"), "clock"));

  /** That of order b comes too long after it. */
  static final List<Payment> PAYMENTS =
      List.of(
          new Payment("a", at("09:30"), 2500),
          new Payment("c", at("10:20"), 8000),
          new Payment("b", at("11:00"), 4000),
          new Payment("e", at("20:00"), 100));

  private Inputs() {}

  private static long at(String time) {
    return Instant.parse("2024-03-01T" + time + ":00Z").toEpochMilli();
  }
}
