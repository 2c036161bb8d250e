package dev.apus.benchmarks.sql;

import static dev.apus.benchmarks.sql.Checksum.EMPTY;

import dev.apus.benchmarks.nexmark.workload.Row;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The rows of the queries. A checksum takes the columns that a query determines, in order. */
final class Results {
  private Results() {}

  /** Queries 0 and 7. */
  record PlainBid(long auction, long bidder, long price, Instant created, String extra)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(auction).and(bidder).and(price).and(created).and(extra).value();
    }
  }

  /** Query 1. */
  record EuroBid(long auction, long bidder, BigDecimal euros, Instant created, String extra)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(auction).and(bidder).and(euros).and(created).and(extra).value();
    }
  }

  /** Query 2. */
  record AuctionPrice(long auction, long price) implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(auction).and(price).value();
    }
  }

  /** Query 3. */
  record LocalItem(String name, String city, String state, long id) implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(name).and(city).and(state).and(id).value();
    }
  }

  /** Query 4. Only an average's whole part counts, since Flink gives no more. */
  record CategoryPrice(long category, double average) implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(category).and((long) average).value();
    }
  }

  /** Query 5. */
  record HotItem(long auction, long bids) implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(auction).and(bids).value();
    }
  }

  /** Query 8. */
  record NewSeller(long id, String name, Instant opens) implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(id).and(name).and(opens).value();
    }
  }

  /** Query 9. Two bids may have the same price and time. */
  record WinningBid(
      long id,
      String item,
      String description,
      long initialBid,
      long reserve,
      Instant created,
      Instant expires,
      long seller,
      long category,
      String extra,
      long auction,
      long bidder,
      long price,
      Instant bidCreated,
      String bidExtra)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY
          .and(id)
          .and(item)
          .and(description)
          .and(initialBid)
          .and(reserve)
          .and(created)
          .and(expires)
          .and(seller)
          .and(category)
          .and(extra)
          .and(auction)
          .and(price)
          .and(bidCreated)
          .value();
    }
  }

  /** Query 10. */
  record FiledBid(
      long auction,
      long bidder,
      long price,
      Instant created,
      String extra,
      String bidDay,
      String bidMinute)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY
          .and(auction)
          .and(bidder)
          .and(price)
          .and(created)
          .and(extra)
          .and(bidDay)
          .and(bidMinute)
          .value();
    }
  }

  /** Query 11. */
  record Session(long bidder, long bids, Instant opens, Instant closes) implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(bidder).and(bids).and(opens).and(closes).value();
    }
  }

  /** Query 12. The windows depend on the clock, so a row counts as that many bids of its bidder. */
  record Arrivals(long bidder, long bids, Instant opens, Instant closes) implements Row {
    @Override
    public long checksum() {
      return bids * EMPTY.and(bidder).value();
    }

    @Override
    public int added() {
      return Math.toIntExact(bids);
    }
  }

  /** Query 13. */
  record NotedBid(long auction, long bidder, long price, Instant created, @Nullable String note)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(auction).and(bidder).and(price).and(created).and(note).value();
    }
  }

  /** Query 14. */
  record ComputedBid(
      long auction,
      long bidder,
      BigDecimal euros,
      String timeOfDay,
      Instant created,
      String extra,
      @Nullable Long letters)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY
          .and(auction)
          .and(bidder)
          .and(euros)
          .and(timeOfDay)
          .and(created)
          .and(extra)
          .and(letters == null ? Checksum.NULL : letters)
          .value();
    }
  }

  /** Query 15. */
  record DayReport(
      String bidDay,
      long bids,
      long lowBids,
      long middleBids,
      long highBids,
      long bidders,
      long lowBidders,
      long middleBidders,
      long highBidders,
      long auctions,
      long lowAuctions,
      long middleAuctions,
      long highAuctions)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY
          .and(bidDay)
          .and(bids)
          .and(lowBids)
          .and(middleBids)
          .and(highBids)
          .and(bidders)
          .and(lowBidders)
          .and(middleBidders)
          .and(highBidders)
          .and(auctions)
          .and(lowAuctions)
          .and(middleAuctions)
          .and(highAuctions)
          .value();
    }
  }

  /** Query 16. */
  record ChannelReport(
      String channel,
      String bidDay,
      String lastMinute,
      long bids,
      long lowBids,
      long middleBids,
      long highBids,
      long bidders,
      long lowBidders,
      long middleBidders,
      long highBidders,
      long auctions,
      long lowAuctions,
      long middleAuctions,
      long highAuctions)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY
          .and(channel)
          .and(bidDay)
          .and(lastMinute)
          .and(bids)
          .and(lowBids)
          .and(middleBids)
          .and(highBids)
          .and(bidders)
          .and(lowBidders)
          .and(middleBidders)
          .and(highBidders)
          .and(auctions)
          .and(lowAuctions)
          .and(middleAuctions)
          .and(highAuctions)
          .value();
    }
  }

  /** Query 17. The average counts as in query 4. */
  record AuctionReport(
      long auction,
      String bidDay,
      long bids,
      long lowBids,
      long middleBids,
      long highBids,
      long lowest,
      long highest,
      double average,
      long total)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY
          .and(auction)
          .and(bidDay)
          .and(bids)
          .and(lowBids)
          .and(middleBids)
          .and(highBids)
          .and(lowest)
          .and(highest)
          .and((long) average)
          .and(total)
          .value();
    }
  }

  /** Query 18. Two bids may have the same time. */
  record LastBid(
      long auction,
      long bidder,
      long price,
      String channel,
      String url,
      Instant created,
      String extra)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(auction).and(bidder).and(created).value();
    }
  }

  /** Query 19. Two bids may have the same price. */
  record RankedBid(
      long auction,
      long bidder,
      long price,
      String channel,
      String url,
      Instant created,
      String extra,
      long place)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(auction).and(price).and(place).value();
    }
  }

  /** Query 20. */
  record ExpandedBid(
      long auction,
      long bidder,
      long price,
      String channel,
      String url,
      Instant bidCreated,
      String bidExtra,
      String item,
      String description,
      long initialBid,
      long reserve,
      Instant created,
      Instant expires,
      long seller,
      long category,
      String extra)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY
          .and(auction)
          .and(bidder)
          .and(price)
          .and(channel)
          .and(url)
          .and(bidCreated)
          .and(bidExtra)
          .and(item)
          .and(description)
          .and(initialBid)
          .and(reserve)
          .and(created)
          .and(expires)
          .and(seller)
          .and(category)
          .and(extra)
          .value();
    }
  }

  /** Query 21. */
  record ChannelBid(
      long auction, long bidder, long price, String channel, @Nullable String channelId)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY.and(auction).and(bidder).and(price).and(channel).and(channelId).value();
    }
  }

  /** Query 22. */
  record FolderBid(
      long auction,
      long bidder,
      long price,
      String channel,
      @Nullable String folder1,
      @Nullable String folder2,
      @Nullable String folder3)
      implements Row {
    @Override
    public long checksum() {
      return EMPTY
          .and(auction)
          .and(bidder)
          .and(price)
          .and(channel)
          .and(folder1)
          .and(folder2)
          .and(folder3)
          .value();
    }
  }
}
