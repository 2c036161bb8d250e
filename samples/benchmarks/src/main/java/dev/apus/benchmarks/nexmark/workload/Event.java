package dev.apus.benchmarks.nexmark.workload;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Holds exactly one of the three. Flink has no serializer but Kryo for a sealed interface. */
public record Event(@Nullable Person person, @Nullable Auction auction, @Nullable Bid bid) {
  public static final EventForm<Event> FORM = new PlainForm();

  /** In epoch milliseconds, as all times here are. */
  public long time() {
    if (bid != null) {
      return bid.time();
    }
    return auction != null ? auction.time() : requireNonNull(person).time();
  }
}
