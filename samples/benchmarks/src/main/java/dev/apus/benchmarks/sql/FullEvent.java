package dev.apus.benchmarks.sql;

import java.time.Instant;

/** An event with all of its published fields. */
sealed interface FullEvent {
  Instant created();

  record Person(
      long id,
      String name,
      String email,
      String creditCard,
      String city,
      String state,
      Instant created,
      String extra)
      implements FullEvent {}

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
      String extra)
      implements FullEvent {}

  record Bid(
      long auction,
      long bidder,
      long price,
      String channel,
      String url,
      Instant created,
      String extra)
      implements FullEvent {}
}
