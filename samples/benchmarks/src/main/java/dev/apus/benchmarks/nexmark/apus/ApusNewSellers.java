package dev.apus.benchmarks.nexmark.apus;

import dev.apus.DataStream;
import dev.apus.benchmarks.nexmark.workload.Auction;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Person;
import dev.apus.benchmarks.nexmark.workload.Row.NewSeller;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.codec.Codec;
import dev.apus.function.Output;
import dev.apus.time.WindowResult;
import dev.apus.time.Windows;

/** Query 8: a person's joining and auctions are folded into one value for each window. */
final class ApusNewSellers {
  /** The name is empty unless the person has joined. */
  record Activity(long person, String name, boolean sells) {
    Activity and(Activity other) {
      return new Activity(person, name.isEmpty() ? other.name : name, sells || other.sells);
    }
  }

  private static final Codec<Activity> ACTIVITY = Codec.ofRecord(Activity.class);
  private static final Codec<NewSeller> NEW_SELLER = Codec.ofRecord(NewSeller.class);

  private ApusNewSellers() {}

  static DataStream<NewSeller> of(DataStream<Event> events) {
    return events
        .flatMap("activities", ACTIVITY, ApusNewSellers::pickActivity)
        .keyBy(Activity::person, Codec.LONG)
        .window(Windows.tumbling(Rules.WINDOW))
        .reduce("people", Activity::and)
        .flatMap("rows", NEW_SELLER, ApusNewSellers::pickSeller);
  }

  private static void pickActivity(Event event, Output<Activity> out) {
    Person person = event.person();
    Auction auction = event.auction();
    if (person != null) {
      out.emit(new Activity(person.id(), person.name(), false));
    } else if (auction != null) {
      out.emit(new Activity(auction.seller(), "", true));
    }
  }

  private static void pickSeller(WindowResult<Long, Activity> result, Output<NewSeller> out) {
    Activity all = result.value();
    if (all.sells && !all.name.isEmpty()) {
      out.emit(new NewSeller(all.person, all.name, result.window().start().toEpochMilli()));
    }
  }
}
