package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.nexmark.workload.Bid;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Row.Session;
import dev.apus.benchmarks.nexmark.workload.Rules;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Query 11. */
final class FlinkSessions {
  private FlinkSessions() {}

  static DataStream<Session> of(DataStream<Event> events) {
    return FlinkBids.map(events, Types.LONG, Bid::bidder)
        .keyBy(bidder -> bidder, Types.LONG)
        .window(EventTimeSessionWindows.withGap(Rules.SESSION_GAP))
        .aggregate(new Count(), new CountToSession());
  }

  private static final class CountToSession
      implements WindowFunction<Long, Session, Long, TimeWindow> {
    private static final long serialVersionUID = 1;

    @Override
    public void apply(
        Long bidder, TimeWindow window, Iterable<Long> counts, Collector<Session> out) {
      out.collect(
          new Session(bidder, counts.iterator().next(), window.getStart(), window.getEnd()));
    }
  }
}
