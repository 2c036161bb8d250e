package dev.apus.benchmarks.sql;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An event with all of its published fields. It holds exactly one of the three. */
record FullEvent(
    @Nullable Person person, @Nullable Auction auction, @Nullable Bid bid, long millis) {
  record Person(
      long id,
      String name,
      String email,
      String creditCard,
      String city,
      String state,
      Instant created,
      String extra) {}

  record Auction(
      long id,
      String item,
      String description,
      long initialBid,
      long reserve,
      Instant created,
      Instant expires,
      long seller,
      long category,
      String extra) {}

  record Bid(
      long auction,
      long bidder,
      long price,
      String channel,
      String url,
      Instant created,
      String extra) {}
}
