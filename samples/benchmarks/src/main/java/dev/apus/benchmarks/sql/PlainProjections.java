package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.sql.FullEvent.Bid;
import dev.apus.benchmarks.sql.Results.AuctionPrice;
import dev.apus.benchmarks.sql.Results.ChannelBid;
import dev.apus.benchmarks.sql.Results.ComputedBid;
import dev.apus.benchmarks.sql.Results.EuroBid;
import dev.apus.benchmarks.sql.Results.FiledBid;
import dev.apus.benchmarks.sql.Results.FolderBid;
import dev.apus.benchmarks.sql.Results.PlainBid;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The queries that look at one bid at a time, as plain loops. */
record PlainProjections(Replay replay, Consumer<Row> out) {
  private static final Map<String, String> HOT_CHANNEL_IDS =
      Map.of("Apple", "0", "Google", "1", "Facebook", "2", "Baidu", "3");
  private static final String ID_PARAMETER = "&channel_id=";

  void all() {
    replay.bids(
        bid ->
            out.accept(
                new PlainBid(
                    bid.auction(), bid.bidder(), bid.price(), bid.created(), bid.extra())));
  }

  void inEuros() {
    replay.bids(
        bid ->
            out.accept(
                new EuroBid(
                    bid.auction(), bid.bidder(), eurosOf(bid), bid.created(), bid.extra())));
  }

  void selected() {
    replay.bids(
        bid -> {
          if (bid.auction() % 123 == 0) {
            out.accept(new AuctionPrice(bid.auction(), bid.price()));
          }
        });
  }

  void filed() {
    MinuteTexts texts = new MinuteTexts();
    replay.bids(
        bid ->
            out.accept(
                new FiledBid(
                    bid.auction(),
                    bid.bidder(),
                    bid.price(),
                    bid.created(),
                    bid.extra(),
                    texts.dayOf(bid.created()),
                    texts.minuteOf(bid.created()))));
  }

  void computed() {
    Map<String, Long> letters = new HashMap<>();
    replay.bids(
        bid -> {
          long thousandths = bid.price() * 908;
          if (thousandths > 1_000_000_000L && thousandths < 50_000_000_000L) {
            long count =
                letters.computeIfAbsent(
                    bid.extra(), text -> text.chars().filter(c -> c == 'c').count());
            out.accept(
                new ComputedBid(
                    bid.auction(),
                    bid.bidder(),
                    eurosOf(bid),
                    timeOfDay(bid),
                    bid.created(),
                    bid.extra(),
                    count));
          }
        });
  }

  void withChannelIds() {
    replay.bids(
        bid -> {
          int at = bid.url().indexOf(ID_PARAMETER);
          String id =
              at < 0
                  ? HOT_CHANNEL_IDS.get(bid.channel())
                  : bid.url().substring(at + ID_PARAMETER.length());
          if (id != null) {
            out.accept(new ChannelBid(bid.auction(), bid.bidder(), bid.price(), bid.channel(), id));
          }
        });
  }

  void withFolders() {
    Map<String, String[]> partsByUrl = new HashMap<>();
    replay.bids(
        bid -> {
          String[] parts = partsByUrl.computeIfAbsent(bid.url(), url -> url.split("/", -1));
          out.accept(
              new FolderBid(
                  bid.auction(),
                  bid.bidder(),
                  bid.price(),
                  bid.channel(),
                  parts[3],
                  parts[4],
                  parts[5]));
        });
  }

  private static BigDecimal eurosOf(Bid bid) {
    return BigDecimal.valueOf(bid.price() * 908, 3);
  }

  private static String timeOfDay(Bid bid) {
    long hour = bid.created().getEpochSecond() / 3600 % 24;
    if (hour == 7 || hour == 19) {
      return "otherTime";
    }
    return hour > 7 && hour < 19 ? "dayTime" : "nightTime";
  }
}
