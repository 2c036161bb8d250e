package dev.apus.benchmarks.nexmark.apus;

import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.SwiftMap;
import dev.apus.benchmarks.nexmark.workload.Bid;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.HighestSoFar;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.codec.Codec;
import dev.apus.function.Inlet;
import dev.apus.function.Message;
import dev.apus.function.Outlet;
import dev.apus.function.Output;
import dev.apus.time.Windows;
import java.util.List;

/** Query 7: only bids that may be the highest are sent on to their window. */
final class ApusHighestBids {
  private static final Codec<List<Bid>> TIES = Folds.tiesOf(ApusBids.BID);
  private static final Inlet<Event> EVENTS = Inlet.named("events");
  private static final Outlet<Bid> CANDIDATES = Outlet.of("candidates", ApusBids.BID);

  private ApusHighestBids() {}

  static DataStream<Bid> of(Pipeline pipeline, DataStream<Event> events) {
    return SwiftMap.unkeyed(pipeline, "candidates")
        .allowBatchingWithRelaxedGuarantees()
        .input(EVENTS, events)
        .run(
            wiring -> {
              Output<Bid> out = wiring.output(CANDIDATES);
              wiring.onBatch(EVENTS, batch -> pickCandidates(batch, out));
            })
        .output(CANDIDATES)
        .keyBy(bid -> Rules.windowOf(bid.time()), Codec.LONG)
        .window(Windows.tumbling(Rules.WINDOW))
        .aggregate("highest", TIES, TIES, Folds.highest(Bid::price))
        .flatMap("rows", ApusBids.BID, (highest, out) -> highest.value().forEach(out::emit));
  }

  /** Each batch begins afresh, so that it gives the same bids when it is replayed. */
  private static void pickCandidates(List<Message<Event>> batch, Output<Bid> out) {
    HighestSoFar highest = new HighestSoFar();
    for (Message<Event> message : batch) {
      Bid bid = message.value().bid();
      if (bid != null && highest.admits(bid)) {
        out.emitFrom(message, bid);
      }
    }
  }
}
