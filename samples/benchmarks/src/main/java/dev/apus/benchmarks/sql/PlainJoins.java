package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.Row;
import dev.apus.benchmarks.sql.FullEvent.Auction;
import dev.apus.benchmarks.sql.FullEvent.Bid;
import dev.apus.benchmarks.sql.FullEvent.Person;
import dev.apus.benchmarks.sql.Results.CategoryPrice;
import dev.apus.benchmarks.sql.Results.ExpandedBid;
import dev.apus.benchmarks.sql.Results.LocalItem;
import dev.apus.benchmarks.sql.Results.NotedBid;
import dev.apus.benchmarks.sql.Results.WinningBid;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The queries that join, as plain loops. */
record PlainJoins(Replay replay, Consumer<Row> out) {
  private static final long CATEGORY = 10;

  void localItems() {
    Set<String> states = Set.of("OR", "ID", "CA");
    Map<Long, Person> people = new HashMap<>();
    replay.people(person -> people.put(person.id(), person));
    replay.auctions(
        auction -> {
          Person seller = people.get(auction.seller());
          if (seller != null && auction.category() == CATEGORY && states.contains(seller.state())) {
            out.accept(new LocalItem(seller.name(), seller.city(), seller.state(), auction.id()));
          }
        });
  }

  void categoryPrices() {
    Map<Long, LongSummaryStatistics> prices = new HashMap<>();
    forEachWinner(
        (auction, bid) ->
            prices
                .computeIfAbsent(auction.category(), unused -> new LongSummaryStatistics())
                .accept(bid.price()));
    prices.forEach((category, all) -> out.accept(new CategoryPrice(category, all.getAverage())));
  }

  void winningBids() {
    forEachWinner(
        (auction, bid) ->
            out.accept(
                new WinningBid(
                    auction.id(),
                    auction.item(),
                    auction.description(),
                    auction.initialBid(),
                    auction.reserve(),
                    auction.created(),
                    auction.expires(),
                    auction.seller(),
                    auction.category(),
                    auction.extra(),
                    bid.auction(),
                    bid.bidder(),
                    bid.price(),
                    bid.created(),
                    bid.extra())));
  }

  void notedBids() {
    List<String> notes =
        IntStream.range(0, SqlQuery.SIDE_INPUT_ROWS).mapToObj(Integer::toString).toList();
    replay.bids(
        bid -> {
          String note = notes.get((int) (bid.auction() % notes.size()));
          out.accept(new NotedBid(bid.auction(), bid.bidder(), bid.price(), bid.created(), note));
        });
  }

  void expandedBids() {
    forEachPair(
        (auction, bid) -> {
          if (auction.category() == CATEGORY) {
            out.accept(
                new ExpandedBid(
                    bid.auction(),
                    bid.bidder(),
                    bid.price(),
                    bid.channel(),
                    bid.url(),
                    bid.created(),
                    bid.extra(),
                    auction.item(),
                    auction.description(),
                    auction.initialBid(),
                    auction.reserve(),
                    auction.created(),
                    auction.expires(),
                    auction.seller(),
                    auction.category(),
                    auction.extra()));
          }
        });
  }

  /** The first of the highest bids that came while an auction was open. */
  private void forEachWinner(BiConsumer<Auction, Bid> action) {
    Map<Long, Bid> winners = new HashMap<>();
    forEachPair(
        (auction, bid) -> {
          if (!bid.created().isBefore(auction.created())
              && !bid.created().isAfter(auction.expires())) {
            winners.merge(
                auction.id(), bid, (best, next) -> next.price() > best.price() ? next : best);
          }
        });
    replay.auctions(
        auction -> {
          Bid winner = winners.get(auction.id());
          if (winner != null) {
            action.accept(auction, winner);
          }
        });
  }

  private void forEachPair(BiConsumer<Auction, Bid> action) {
    Map<Long, Auction> auctions = new HashMap<>();
    replay.auctions(auction -> auctions.put(auction.id(), auction));
    replay.bids(
        bid -> {
          Auction auction = auctions.get(bid.auction());
          if (auction != null) {
            action.accept(auction, bid);
          }
        });
  }
}
