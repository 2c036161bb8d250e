package dev.apus.benchmarks.sql;

import static java.util.Objects.requireNonNull;

import dev.apus.benchmarks.nexmark.workload.Events;
import dev.apus.benchmarks.sql.FullEvent.Auction;
import dev.apus.benchmarks.sql.FullEvent.Bid;
import dev.apus.benchmarks.sql.FullEvent.Person;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Goes over the events of one kind, in the order of their time. */
record Replay(Events events) {
  void people(Consumer<Person> action) {
    forEach(0, 1, FullEvent::person, action);
  }

  void auctions(Consumer<Auction> action) {
    forEach(1, Events.FIRST_BID, FullEvent::auction, action);
  }

  void bids(Consumer<Bid> action) {
    forEach(Events.FIRST_BID, Events.ROUND, FullEvent::bid, action);
  }

  private <T> void forEach(
      int fromPlace, int toPlace, Function<FullEvent, @Nullable T> part, Consumer<T> action) {
    events.forEach(
        fromPlace,
        toPlace,
        new RecordForm(),
        event -> action.accept(requireNonNull(part.apply(event))));
  }
}
