package dev.apus.benchmarks.nexmark.apus;

import dev.apus.DataStream;
import dev.apus.benchmarks.nexmark.workload.Bid;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Row.Session;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.codec.Codec;
import dev.apus.time.Windows;

/** Query 11. */
final class ApusSessions {
  private static final Codec<Session> SESSION = Codec.ofRecord(Session.class);

  private ApusSessions() {}

  static DataStream<Session> of(DataStream<Event> events) {
    return ApusBids.map(events, Codec.LONG, Bid::bidder)
        .keyBy(bidder -> bidder, Codec.LONG)
        .window(Windows.sessions(Rules.SESSION_GAP))
        .aggregate("counts", Codec.LONG, Codec.LONG, Folds.COUNT)
        .map(
            "rows",
            SESSION,
            count ->
                new Session(
                    count.key(),
                    count.value(),
                    count.window().start().toEpochMilli(),
                    count.window().end().toEpochMilli()));
  }
}
