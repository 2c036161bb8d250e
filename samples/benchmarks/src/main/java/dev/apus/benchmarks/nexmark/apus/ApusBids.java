package dev.apus.benchmarks.nexmark.apus;

import dev.apus.DataStream;
import dev.apus.benchmarks.nexmark.workload.Bid;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Row.AuctionPrice;
import dev.apus.benchmarks.nexmark.workload.Row.EuroBid;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.codec.Codec;
import java.util.function.Function;

/** Queries 0, 1 and 2, which look at one bid at a time. */
final class ApusBids {
  static final Codec<Bid> BID = Codec.ofRecord(Bid.class);

  private static final Codec<EuroBid> EURO_BID = Codec.ofRecord(EuroBid.class);
  private static final Codec<AuctionPrice> AUCTION_PRICE = Codec.ofRecord(AuctionPrice.class);

  private ApusBids() {}

  static DataStream<Bid> all(DataStream<Event> events) {
    return map(events, BID, bid -> bid);
  }

  static DataStream<EuroBid> inEuros(DataStream<Event> events) {
    return map(events, EURO_BID, Rules::inEuros);
  }

  static DataStream<AuctionPrice> selected(DataStream<Event> events) {
    return events.flatMap(
        "selected",
        AUCTION_PRICE,
        (event, out) -> {
          Bid bid = event.bid();
          if (bid != null && Rules.isSelected(bid)) {
            out.emit(new AuctionPrice(bid.auction(), bid.price()));
          }
        });
  }

  /** Picks the bids and projects them, in one step. */
  static <T> DataStream<T> map(
      DataStream<Event> events, Codec<T> codec, Function<Bid, T> function) {
    return events.flatMap(
        "bids",
        codec,
        (event, out) -> {
          Bid bid = event.bid();
          if (bid != null) {
            out.emit(function.apply(bid));
          }
        });
  }
}
