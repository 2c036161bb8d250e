package dev.apus.benchmarks.nexmark.apus;

import dev.apus.DataStream;
import dev.apus.benchmarks.nexmark.workload.Auction;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Row.Sales;
import dev.apus.benchmarks.nexmark.workload.Row.SalesChange;
import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.function.Consumer;

/** Query 4: each rise of an auction's highest bid changes the average of its category. */
final class ApusAveragePrices {
  /** An auction, whose highest bid is 0 until it has one. */
  record Lot(long id, long category, long opens, long expires, long highest) {}

  record Offer(long auction, long price, long time) {}

  record Rise(long category, boolean isFirst, long amount) {}

  private static final Codec<Lot> LOT = Codec.ofRecord(Lot.class);
  private static final Codec<Offer> OFFER = Codec.ofRecord(Offer.class);
  private static final Codec<Rise> RISE = Codec.ofRecord(Rise.class);
  private static final Codec<Sales> SALES = Codec.ofRecord(Sales.class);
  private static final Codec<SalesChange> CHANGE = Codec.ofRecord(SalesChange.class);

  private ApusAveragePrices() {}

  static DataStream<SalesChange> of(DataStream<Event> events) {
    DataStream<Offer> offers =
        ApusBids.map(events, OFFER, bid -> new Offer(bid.auction(), bid.price(), bid.time()));
    return events
        .flatMap("lots", LOT, ApusAveragePrices::pickLot)
        .keyBy(Lot::id, Codec.LONG)
        .connect(offers.keyBy(Offer::auction, Codec.LONG))
        .swift("rises", RISE, ApusAveragePrices::rises)
        .keyBy(Rise::category, Codec.LONG)
        .swift("averages", CHANGE, ApusAveragePrices::averages);
  }

  private static void pickLot(Event event, Output<Lot> out) {
    Auction auction = event.auction();
    if (auction != null) {
      out.emit(new Lot(auction.id(), auction.category(), auction.time(), auction.expires(), 0));
    }
  }

  private static CoProcessor.Handlers<Lot, Offer> rises(
      KeyedContext<Long> context, Output<Rise> out) {
    ValueState<Lot> known = context.register(States.value("lot", LOT));
    ListState<Offer> waiting = context.register(States.list("waiting", OFFER));
    Consumer<Offer> take =
        offer -> {
          Lot lot = known.get().orElse(null);
          if (lot == null) {
            waiting.add(offer);
          } else if (offer.price > lot.highest
              && lot.opens <= offer.time
              && offer.time <= lot.expires) {
            known.set(new Lot(lot.id, lot.category, lot.opens, lot.expires, offer.price));
            out.emit(new Rise(lot.category, lot.highest == 0, offer.price - lot.highest));
          }
        };
    return CoProcessor.handlers(
        lot -> {
          known.set(lot);
          if (!waiting.isEmpty()) {
            waiting.get().forEach(take);
            waiting.clear();
          }
        },
        take::accept);
  }

  private static Handler<Rise> averages(KeyedContext<Long> context, Output<SalesChange> out) {
    ValueState<Sales> sales = context.register(States.value("sales", SALES));
    return rise -> {
      Sales before = sales.orElse(Sales.NONE);
      Sales after = before.plus(rise.isFirst ? 1 : 0, rise.amount);
      sales.set(after);
      out.emit(new SalesChange(rise.category, before, after));
    };
  }
}
