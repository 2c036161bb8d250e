package dev.apus.benchmarks.nexmark.workload;

import java.util.function.Consumer;

/** The queries, by their published numbers. */
public enum Query implements Expectation {
  /** Every bid. */
  Q0,
  /** Every bid, with its price in euros. */
  Q1,
  /** The bids for some auctions. */
  Q2,
  /** The auctions of one category whose sellers live in three states. */
  Q3,
  /** Each category's average of its auctions' highest bids. */
  Q4,
  /** The auctions with the most bids in each sliding window. */
  Q5,
  /** The highest bids of each window. */
  Q7,
  /** The people who joined and opened an auction in one window. */
  Q8,
  /** The number of bids in each session of each bidder. */
  Q11;

  @Override
  public void rows(Events events, Consumer<Row> out) {
    PlainQueries.run(this, events, out);
  }
}
