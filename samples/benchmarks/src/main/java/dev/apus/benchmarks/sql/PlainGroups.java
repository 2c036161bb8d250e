package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.sql.FullEvent.Bid;
import dev.apus.benchmarks.sql.Results.AuctionReport;
import dev.apus.benchmarks.sql.Results.ChannelReport;
import dev.apus.benchmarks.sql.Results.DayReport;
import dev.apus.benchmarks.sql.Results.LastBid;
import dev.apus.benchmarks.sql.Results.RankedBid;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The queries that aggregate or rank without a window, as plain loops. */
record PlainGroups(Replay replay, Consumer<Row> out) {
  private static final int TOP = 10;

  void dayReports() {
    reports(bid -> "")
        .forEach(
            (group, all) -> {
              long[] bidders = distinct(all.bidders);
              long[] auctions = distinct(all.auctions);
              out.accept(
                  new DayReport(
                      group.day,
                      all.bids[0],
                      all.bids[1],
                      all.bids[2],
                      all.bids[3],
                      bidders[0],
                      bidders[1],
                      bidders[2],
                      bidders[3],
                      auctions[0],
                      auctions[1],
                      auctions[2],
                      auctions[3]));
            });
  }

  void channelReports() {
    reports(Bid::channel)
        .forEach(
            (group, all) -> {
              long[] bidders = distinct(all.bidders);
              long[] auctions = distinct(all.auctions);
              out.accept(
                  new ChannelReport(
                      group.key,
                      group.day,
                      all.lastMinute,
                      all.bids[0],
                      all.bids[1],
                      all.bids[2],
                      all.bids[3],
                      bidders[0],
                      bidders[1],
                      bidders[2],
                      bidders[3],
                      auctions[0],
                      auctions[1],
                      auctions[2],
                      auctions[3]));
            });
  }

  void auctionReports() {
    MinuteTexts texts = new MinuteTexts();
    Map<Daily<Long>, Prices> groups = new HashMap<>();
    replay.bids(
        bid ->
            groups
                .computeIfAbsent(
                    new Daily<>(bid.auction(), texts.dayOf(bid.created())), unused -> new Prices())
                .add(bid));
    groups.forEach(
        (group, of) ->
            out.accept(
                new AuctionReport(
                    group.key,
                    group.day,
                    of.all.getCount(),
                    of.bids[1],
                    of.bids[2],
                    of.bids[3],
                    of.all.getMin(),
                    of.all.getMax(),
                    of.all.getAverage(),
                    of.all.getSum())));
  }

  void lastBids() {
    Map<Long, Map<Long, Bid>> byAuction = new HashMap<>();
    replay.bids(
        bid ->
            byAuction
                .computeIfAbsent(bid.auction(), unused -> new HashMap<>())
                .put(bid.bidder(), bid));
    for (Map<Long, Bid> byBidder : byAuction.values()) {
      for (Bid bid : byBidder.values()) {
        out.accept(
            new LastBid(
                bid.auction(),
                bid.bidder(),
                bid.price(),
                bid.channel(),
                bid.url(),
                bid.created(),
                bid.extra()));
      }
    }
  }

  void rankedBids() {
    Map<Long, List<Bid>> byAuction = new HashMap<>();
    replay.bids(
        bid -> byAuction.computeIfAbsent(bid.auction(), unused -> new ArrayList<>()).add(bid));
    for (List<Bid> bids : byAuction.values()) {
      bids.sort(Comparator.comparingLong(Bid::price).reversed());
      for (int place = 1; place <= Math.min(TOP, bids.size()); place++) {
        Bid bid = bids.get(place - 1);
        out.accept(
            new RankedBid(
                bid.auction(),
                bid.bidder(),
                bid.price(),
                bid.channel(),
                bid.url(),
                bid.created(),
                bid.extra(),
                place));
      }
    }
  }

  private Map<Daily<String>, Report> reports(Function<Bid, String> key) {
    MinuteTexts texts = new MinuteTexts();
    Map<Daily<String>, Report> groups = new HashMap<>();
    replay.bids(
        bid ->
            groups
                .computeIfAbsent(
                    new Daily<>(key.apply(bid), texts.dayOf(bid.created())), unused -> new Report())
                .add(bid, texts.minuteOf(bid.created())));
    return groups;
  }

  /** From 1 to 3. Band 0 is that of all bids. */
  private static int bandOf(Bid bid) {
    return 1 + (bid.price() >= 10_000 ? 1 : 0) + (bid.price() >= 1_000_000 ? 1 : 0);
  }

  /** How many ids each band has. */
  private static long[] distinct(Map<Long, Integer> bandsById) {
    return IntStream.range(0, 4)
        .mapToLong(
            band -> bandsById.values().stream().filter(bands -> (bands >> band & 1) == 1).count())
        .toArray();
  }

  private record Daily<K>(K key, String day) {}

  private static final class Prices {
    final long[] bids = new long[4];
    final LongSummaryStatistics all = new LongSummaryStatistics();

    void add(Bid bid) {
      bids[bandOf(bid)]++;
      all.accept(bid.price());
    }
  }

  private static final class Report {
    final long[] bids = new long[4];

    // Each id has a bit for each band that it was seen in.
    final Map<Long, Integer> bidders = new HashMap<>();
    final Map<Long, Integer> auctions = new HashMap<>();

    String lastMinute = "";

    void add(Bid bid, String minute) {
      int band = bandOf(bid);
      bids[0]++;
      bids[band]++;
      bidders.merge(bid.bidder(), 1 | 1 << band, (a, b) -> a | b);
      auctions.merge(bid.auction(), 1 | 1 << band, (a, b) -> a | b);
      lastMinute = minute;
    }
  }
}
