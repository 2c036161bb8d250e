package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.nexmark.workload.Bid;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Row.HotItem;
import dev.apus.benchmarks.nexmark.workload.Rules;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Query 5: each auction's count in each window, and then each window's highest counts. */
final class FlinkHotItems {
  /** The end of a window, an auction and its bids. */
  private static final TypeInformation<Tuple3<Long, Long, Long>> ITEM =
      Types.TUPLE(Types.LONG, Types.LONG, Types.LONG);

  private static final int BIDS = 2;

  private FlinkHotItems() {}

  /** A sliding window would count each bid five times, so it adds up the counts of its slides. */
  static DataStream<HotItem> of(DataStream<Event> events) {
    DataStream<Tuple3<Long, Long, Long>> slides =
        FlinkBids.map(events, Types.LONG, Bid::auction)
            .keyBy(auction -> auction, Types.LONG)
            .window(TumblingEventTimeWindows.of(Rules.SLIDE))
            .aggregate(new Count(), new CountToItem());
    return DataStreamUtils.reinterpretAsKeyedStream(slides, slide -> slide.f1, Types.LONG)
        .window(SlidingEventTimeWindows.of(Rules.WINDOW, Rules.SLIDE))
        .reduce(
            (a, b) -> Tuple3.of(a.f0, a.f1, a.f2 + b.f2),
            (Long auction,
                TimeWindow window,
                Iterable<Tuple3<Long, Long, Long>> sums,
                Collector<Tuple3<Long, Long, Long>> out) ->
                out.collect(Tuple3.of(window.getEnd(), auction, sums.iterator().next().f2)),
            ITEM)
        .keyBy(item -> item.f0, Types.LONG)
        .window(TumblingEventTimeWindows.of(Rules.SLIDE))
        .aggregate(new Highest<>(BIDS), Types.LIST(ITEM), Types.LIST(ITEM))
        .flatMap(
            (hottest, out) ->
                hottest.forEach(item -> out.collect(new HotItem(item.f0, item.f1, item.f2))),
            Types.POJO(HotItem.class));
  }

  private static final class CountToItem
      implements WindowFunction<Long, Tuple3<Long, Long, Long>, Long, TimeWindow> {
    private static final long serialVersionUID = 1;

    @Override
    public void apply(
        Long auction,
        TimeWindow window,
        Iterable<Long> counts,
        Collector<Tuple3<Long, Long, Long>> out) {
      out.collect(Tuple3.of(window.getEnd(), auction, counts.iterator().next()));
    }
  }
}
