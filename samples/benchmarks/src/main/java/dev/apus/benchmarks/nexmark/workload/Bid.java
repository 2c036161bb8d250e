package dev.apus.benchmarks.nexmark.workload;

/** A price in cents that is offered for an auction. It is also the result of queries 0 and 7. */
public record Bid(long auction, long bidder, long price, long time, String extra) implements Row {
  @Override
  public long checksum() {
    return RowHashes.of(auction, bidder, price, time, extra.hashCode());
  }
}
