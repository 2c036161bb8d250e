package dev.apus.benchmarks.nexmark.apus;

import dev.apus.DataStream;
import dev.apus.benchmarks.nexmark.workload.Auction;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Person;
import dev.apus.benchmarks.nexmark.workload.Row.LocalItem;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.ListState;
import dev.apus.state.States;
import dev.apus.state.ValueState;
import java.util.Optional;

/** Query 3: a seller is kept for good, and an auction until its seller comes. */
final class ApusLocalItems {
  record Seller(long id, String name, String city, String state) {
    LocalItem selling(long auction) {
      return new LocalItem(name, city, state, auction);
    }
  }

  record Item(long seller, long auction) {}

  private static final Codec<Seller> SELLER = Codec.ofRecord(Seller.class);
  private static final Codec<Item> ITEM = Codec.ofRecord(Item.class);
  private static final Codec<LocalItem> LOCAL_ITEM = Codec.ofRecord(LocalItem.class);

  private ApusLocalItems() {}

  static DataStream<LocalItem> of(DataStream<Event> events) {
    return events
        .flatMap("sellers", SELLER, ApusLocalItems::pickSeller)
        .keyBy(Seller::id, Codec.LONG)
        .connect(
            events.flatMap("items", ITEM, ApusLocalItems::pickItem).keyBy(Item::seller, Codec.LONG))
        .swift("join", LOCAL_ITEM, ApusLocalItems::join);
  }

  private static void pickSeller(Event event, Output<Seller> out) {
    Person person = event.person();
    if (person != null && Rules.isLocal(person)) {
      out.emit(new Seller(person.id(), person.name(), person.city(), person.state()));
    }
  }

  private static void pickItem(Event event, Output<Item> out) {
    Auction auction = event.auction();
    if (auction != null && Rules.isSuggested(auction)) {
      out.emit(new Item(auction.seller(), auction.id()));
    }
  }

  private static CoProcessor.Handlers<Seller, Item> join(
      KeyedContext<Long> context, Output<LocalItem> out) {
    ValueState<Seller> known = context.register(States.value("seller", SELLER));
    ListState<Long> waiting = context.register(States.list("waiting", Codec.LONG));
    return CoProcessor.handlers(
        seller -> {
          known.set(seller);
          if (!waiting.isEmpty()) {
            waiting.get().forEach(auction -> out.emit(seller.selling(auction)));
            waiting.clear();
          }
        },
        item -> {
          Optional<Seller> seller = known.get();
          if (seller.isPresent()) {
            out.emit(seller.get().selling(item.auction()));
          } else {
            waiting.add(item.auction());
          }
        });
  }
}
