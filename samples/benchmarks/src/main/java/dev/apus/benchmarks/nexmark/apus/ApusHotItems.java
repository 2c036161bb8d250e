package dev.apus.benchmarks.nexmark.apus;

import dev.apus.DataStream;
import dev.apus.benchmarks.nexmark.workload.Bid;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Row.HotItem;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.codec.Codec;
import dev.apus.time.Windows;
import java.util.List;

/** Query 5: each auction's count in each window, and then each window's highest counts. */
final class ApusHotItems {
  private static final Codec<HotItem> ITEM = Codec.ofRecord(HotItem.class);
  private static final Codec<List<HotItem>> TIES = Folds.tiesOf(ITEM);

  private ApusHotItems() {}

  static DataStream<HotItem> of(DataStream<Event> events) {
    return ApusBids.map(events, Codec.LONG, Bid::auction)
        .keyBy(auction -> auction, Codec.LONG)
        .window(Windows.sliding(Rules.WINDOW, Rules.SLIDE))
        .aggregate("counts", Codec.LONG, Codec.LONG, Folds.COUNT)
        .map(
            "items",
            ITEM,
            count -> new HotItem(count.window().end().toEpochMilli(), count.key(), count.value()))
        .keyBy(HotItem::windowEnd, Codec.LONG)
        .window(Windows.tumbling(Rules.SLIDE))
        .aggregate("hottest", TIES, TIES, Folds.highest(HotItem::bids))
        .flatMap("rows", ITEM, (hottest, out) -> hottest.value().forEach(out::emit));
  }
}
