package dev.apus.benchmarks.nexmark.workload;

import static java.util.Objects.requireNonNull;

import dev.apus.benchmarks.nexmark.workload.Row.AuctionPrice;
import dev.apus.benchmarks.nexmark.workload.Row.HotItem;
import dev.apus.benchmarks.nexmark.workload.Row.LocalItem;
import dev.apus.benchmarks.nexmark.workload.Row.NewSeller;
import dev.apus.benchmarks.nexmark.workload.Row.Sales;
import dev.apus.benchmarks.nexmark.workload.Row.SalesChange;
import dev.apus.benchmarks.nexmark.workload.Row.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Each query as a plain loop over the events, in the order of their time. */
final class PlainQueries {
  private final Events events;
  private final Consumer<Row> out;

  private PlainQueries(Events events, Consumer<Row> out) {
    this.events = events;
    this.out = out;
  }

  static void run(Query query, Events events, Consumer<Row> out) {
    PlainQueries plain = new PlainQueries(events, out);
    Runnable loop =
        switch (query) {
          case Q0 -> () -> plain.forEachBid(out::accept);
          case Q1 -> () -> plain.forEachBid(bid -> out.accept(Rules.inEuros(bid)));
          case Q2 -> plain::selectedBids;
          case Q3 -> plain::localItems;
          case Q4 -> plain::averagePrices;
          case Q5 -> plain::hotItems;
          case Q7 -> plain::highestBids;
          case Q8 -> plain::newSellers;
          case Q11 -> plain::sessions;
        };
    loop.run();
  }

  private void selectedBids() {
    forEachBid(
        bid -> {
          if (Rules.isSelected(bid)) {
            out.accept(new AuctionPrice(bid.auction(), bid.price()));
          }
        });
  }

  private void localItems() {
    Map<Long, Person> locals = new HashMap<>();
    forEachPerson(
        person -> {
          if (Rules.isLocal(person)) {
            locals.put(person.id(), person);
          }
        });
    forEachAuction(
        auction -> {
          Person seller = locals.get(auction.seller());
          if (seller != null && Rules.isSuggested(auction)) {
            out.accept(new LocalItem(seller.name(), seller.city(), seller.state(), auction.id()));
          }
        });
  }

  private void averagePrices() {
    Map<Long, Auction> auctions = new HashMap<>();
    forEachAuction(auction -> auctions.put(auction.id(), auction));
    Map<Long, Long> highest = new HashMap<>();
    forEachBid(
        bid -> {
          Auction auction = auctions.get(bid.auction());
          if (auction != null && auction.time() <= bid.time() && bid.time() <= auction.expires()) {
            highest.merge(auction.id(), bid.price(), Math::max);
          }
        });
    Map<Long, Sales> sales = new HashMap<>();
    highest.forEach(
        (auction, price) -> {
          long category = requireNonNull(auctions.get(auction)).category();
          sales.put(category, sales.getOrDefault(category, Sales.NONE).plus(1, price));
        });
    sales.forEach((category, all) -> out.accept(new SalesChange(category, Sales.NONE, all)));
  }

  private void hotItems() {
    long slide = Rules.SLIDE.toMillis();
    long size = Rules.WINDOW.toMillis();
    Map<Long, Map<Long, Long>> countsBySlide = new HashMap<>();
    forEachBid(
        bid ->
            countsBySlide
                .computeIfAbsent(bid.time() / slide * slide, start -> new HashMap<>())
                .merge(bid.auction(), 1L, Long::sum));
    long first = Collections.min(countsBySlide.keySet());
    long last = Collections.max(countsBySlide.keySet());
    for (long end = first + slide; end <= last + size; end += slide) {
      Map<Long, Long> counts = new HashMap<>();
      for (long start = end - size; start < end; start += slide) {
        countsBySlide
            .getOrDefault(start, Map.of())
            .forEach((auction, bids) -> counts.merge(auction, bids, Long::sum));
      }
      long most = Collections.max(counts.values());
      for (Map.Entry<Long, Long> count : counts.entrySet()) {
        if (count.getValue() == most) {
          out.accept(new HotItem(end, count.getKey(), most));
        }
      }
    }
  }

  private void highestBids() {
    List<Bid> highest = new ArrayList<>();
    forEachBid(
        bid -> {
          if (!highest.isEmpty() && Rules.windowOf(bid.time()) > highest.get(0).time()) {
            highest.forEach(out);
            highest.clear();
          }
          if (!highest.isEmpty() && bid.price() > highest.get(0).price()) {
            highest.clear();
          }
          if (highest.isEmpty() || bid.price() == highest.get(0).price()) {
            highest.add(bid);
          }
        });
    highest.forEach(out);
  }

  private void newSellers() {
    Map<Long, NewSeller> candidates = new HashMap<>();
    forEachPerson(
        person ->
            candidates.put(
                person.id(),
                new NewSeller(person.id(), person.name(), Rules.windowOf(person.time()))));
    forEachAuction(
        auction -> {
          NewSeller seller = candidates.get(auction.seller());
          if (seller != null && seller.windowStart() == Rules.windowOf(auction.time())) {
            out.accept(seller);
            candidates.remove(auction.seller());
          }
        });
  }

  private void sessions() {
    long gap = Rules.SESSION_GAP.toMillis();
    Map<Long, Session> latest = new HashMap<>();
    forEachBid(
        bid -> {
          Session session = latest.get(bid.bidder());
          if (session != null && bid.time() >= session.end()) {
            out.accept(session);
            session = null;
          }
          long bids = session == null ? 1 : session.bids() + 1;
          long start = session == null ? bid.time() : session.start();
          latest.put(bid.bidder(), new Session(bid.bidder(), bids, start, bid.time() + gap));
        });
    latest.values().forEach(out);
  }

  private void forEachPerson(Consumer<Person> action) {
    events.forEach(0, 1, Event.FORM, event -> action.accept(requireNonNull(event.person())));
  }

  private void forEachAuction(Consumer<Auction> action) {
    events.forEach(
        1, Events.FIRST_BID, Event.FORM, event -> action.accept(requireNonNull(event.auction())));
  }

  private void forEachBid(Consumer<Bid> action) {
    events.forEach(
        Events.FIRST_BID,
        Events.ROUND,
        Event.FORM,
        event -> action.accept(requireNonNull(event.bid())));
  }
}
