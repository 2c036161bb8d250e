package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.nexmark.workload.Bid;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Row.AuctionPrice;
import dev.apus.benchmarks.nexmark.workload.Row.EuroBid;
import dev.apus.benchmarks.nexmark.workload.Rules;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Queries 0, 1 and 2, which look at one bid at a time. */
final class FlinkBids {
  private FlinkBids() {}

  static DataStream<Bid> all(DataStream<Event> events) {
    return map(events, Types.POJO(Bid.class), bid -> bid);
  }

  static DataStream<EuroBid> inEuros(DataStream<Event> events) {
    return map(events, Types.POJO(EuroBid.class), Rules::inEuros);
  }

  static DataStream<AuctionPrice> selected(DataStream<Event> events) {
    return events.flatMap(
        (event, out) -> {
          Bid bid = event.bid();
          if (bid != null && Rules.isSelected(bid)) {
            out.collect(new AuctionPrice(bid.auction(), bid.price()));
          }
        },
        Types.POJO(AuctionPrice.class));
  }

  /** Picks the bids and projects them, in one operator. */
  static <T> DataStream<T> map(
      DataStream<Event> events, TypeInformation<T> type, MapFunction<Bid, T> function) {
    return events.flatMap(
        (event, out) -> {
          Bid bid = event.bid();
          if (bid != null) {
            out.collect(function.map(bid));
          }
        },
        type);
  }
}
