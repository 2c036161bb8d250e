package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.Query;
import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.benchmarks.sql.Results.Arrivals;
import dev.apus.benchmarks.sql.Results.HotItem;
import dev.apus.benchmarks.sql.Results.NewSeller;
import dev.apus.benchmarks.sql.Results.PlainBid;
import dev.apus.benchmarks.sql.Results.Session;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The queries with windows, as plain loops. */
record PlainWindows(Replay replay, Consumer<Row> out) {
  // Queries 5, 8 and 11 have the rows of their namesakes in Java, but for the types.
  void hotItems() {
    Query.Q5.rows(
        replay.events(),
        row -> {
          Row.HotItem item = (Row.HotItem) row;
          out.accept(new HotItem(item.auction(), item.bids()));
        });
  }

  void newSellers() {
    Query.Q8.rows(
        replay.events(),
        row -> {
          Row.NewSeller seller = (Row.NewSeller) row;
          out.accept(
              new NewSeller(
                  seller.person(), seller.name(), Instant.ofEpochMilli(seller.windowStart())));
        });
  }

  void sessions() {
    Query.Q11.rows(
        replay.events(),
        row -> {
          Row.Session session = (Row.Session) row;
          out.accept(
              new Session(
                  session.bidder(),
                  session.bids(),
                  Instant.ofEpochMilli(session.start()),
                  Instant.ofEpochMilli(session.end())));
        });
  }

  /** A bid at the very start of a window is also held against the window before. */
  void highestBids() {
    Map<Long, Long> highest = new HashMap<>();
    replay.bids(
        bid -> highest.merge(Rules.windowOf(bid.created().toEpochMilli()), bid.price(), Math::max));
    long size = Rules.WINDOW.toMillis();
    replay.bids(
        bid -> {
          long time = bid.created().toEpochMilli();
          for (long start = Rules.windowOf(time); start + size >= time; start -= size) {
            if (highest.getOrDefault(start, -1L) == bid.price()) {
              out.accept(
                  new PlainBid(
                      bid.auction(), bid.bidder(), bid.price(), bid.created(), bid.extra()));
            }
          }
        });
  }

  void arrivals() {
    replay.bids(bid -> out.accept(new Arrivals(bid.bidder(), 1, Instant.EPOCH, Instant.EPOCH)));
  }
}
