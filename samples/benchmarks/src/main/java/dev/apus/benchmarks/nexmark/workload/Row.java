package dev.apus.benchmarks.nexmark.workload;

/** A result of a query. */
public interface Row {
  /** Covers every field. The checksums of all rows are added up, so their order does not count. */
  long checksum();

  /** How many rows this adds to the query's result, which is none if it replaces one. */
  default int added() {
    return 1;
  }

  /** Query 1. The price is in thousandths of a cent, so it is exact. */
  record EuroBid(long auction, long bidder, long price, long time, String extra) implements Row {
    @Override
    public long checksum() {
      return RowHashes.of(auction, bidder, price, time, extra.hashCode());
    }
  }

  /** Query 2. */
  record AuctionPrice(long auction, long price) implements Row {
    @Override
    public long checksum() {
      return RowHashes.of(auction, price);
    }
  }

  /** Query 3. */
  record LocalItem(String name, String city, String state, long auction) implements Row {
    @Override
    public long checksum() {
      return RowHashes.of(name.hashCode(), city.hashCode(), state.hashCode(), auction);
    }
  }

  /** The auctions of a category that have a valid bid, and the total of their highest. */
  record Sales(long auctions, long total) {
    public static final Sales NONE = new Sales(0, 0);

    public Sales plus(long moreAuctions, long amount) {
      return new Sales(auctions + moreAuctions, total + amount);
    }

    private long checksumIn(long category) {
      return auctions == 0 ? 0 : RowHashes.of(category, auctions, total, total / auctions);
    }
  }

  /**
   * Query 4, which replaces a category's average. The averages on the way depend on how the
   * partitions were interleaved, but their checksums cancel out and leave that of the last.
   */
  record SalesChange(long category, Sales before, Sales after) implements Row {
    @Override
    public long checksum() {
      return after.checksumIn(category) - before.checksumIn(category);
    }

    @Override
    public int added() {
      return before.auctions() == 0 ? 1 : 0;
    }
  }

  /** Query 5. */
  record HotItem(long windowEnd, long auction, long bids) implements Row {
    @Override
    public long checksum() {
      return RowHashes.of(windowEnd, auction, bids);
    }
  }

  /** Query 8. */
  record NewSeller(long person, String name, long windowStart) implements Row {
    @Override
    public long checksum() {
      return RowHashes.of(person, name.hashCode(), windowStart);
    }
  }

  /** Query 11. */
  record Session(long bidder, long bids, long start, long end) implements Row {
    @Override
    public long checksum() {
      return RowHashes.of(bidder, bids, start, end);
    }
  }
}
