package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.Events;
import dev.apus.benchmarks.sql.FullEvent.Auction;
import dev.apus.benchmarks.sql.FullEvent.Bid;
import dev.apus.benchmarks.sql.FullEvent.Person;
import java.util.function.Consumer;

/** Goes over the events of one kind, in the order of their time. */
record Replay(Events events) {
  void people(Consumer<Person> action) {
    forEach(0, 1, Person.class, action);
  }

  void auctions(Consumer<Auction> action) {
    forEach(1, Events.FIRST_BID, Auction.class, action);
  }

  void bids(Consumer<Bid> action) {
    forEach(Events.FIRST_BID, Events.ROUND, Bid.class, action);
  }

  private <T> void forEach(int fromPlace, int toPlace, Class<T> kind, Consumer<T> action) {
    events.forEach(fromPlace, toPlace, new RecordForm(), event -> action.accept(kind.cast(event)));
  }
}
