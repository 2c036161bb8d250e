package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.nexmark.workload.Bid;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.HighestSoFar;
import dev.apus.benchmarks.nexmark.workload.Rules;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple5;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;

/** Query 7: only bids that may be the highest are sent on to their window. */
final class FlinkHighestBids {
  /** The fields of a {@link Bid}. */
  private static final TypeInformation<Tuple5<Long, Long, Long, Long, String>> BID =
      Types.TUPLE(Types.LONG, Types.LONG, Types.LONG, Types.LONG, Types.STRING);

  private static final int PRICE = 2;

  private FlinkHighestBids() {}

  static DataStream<Bid> of(DataStream<Event> events) {
    return events
        .flatMap(new Candidates(), BID)
        .keyBy(bid -> Rules.windowOf(bid.f3), Types.LONG)
        .window(TumblingEventTimeWindows.of(Rules.WINDOW))
        .aggregate(new Highest<>(PRICE), Types.LIST(BID), Types.LIST(BID))
        .flatMap(
            (highest, out) ->
                highest.forEach(
                    bid -> out.collect(new Bid(bid.f0, bid.f1, bid.f2, bid.f3, bid.f4))),
            Types.POJO(Bid.class));
  }

  private static final class Candidates
      implements FlatMapFunction<Event, Tuple5<Long, Long, Long, Long, String>> {
    private static final long serialVersionUID = 1;

    private final HighestSoFar highest = new HighestSoFar();

    @Override
    public void flatMap(Event event, Collector<Tuple5<Long, Long, Long, Long, String>> out) {
      Bid bid = event.bid();
      if (bid != null && highest.admits(bid)) {
        out.collect(Tuple5.of(bid.auction(), bid.bidder(), bid.price(), bid.time(), bid.extra()));
      }
    }
  }
}
