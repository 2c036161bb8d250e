package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.nexmark.workload.Auction;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Person;
import dev.apus.benchmarks.nexmark.workload.Row.NewSeller;
import dev.apus.benchmarks.nexmark.workload.Rules;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Query 8: a person's joining and auctions are folded into one value for each window. */
final class FlinkNewSellers {
  /** A person, a name that is empty unless they have joined, and whether they sell. */
  private static final TypeInformation<Tuple3<Long, String, Boolean>> ACTIVITY =
      Types.TUPLE(Types.LONG, Types.STRING, Types.BOOLEAN);

  private FlinkNewSellers() {}

  static DataStream<NewSeller> of(DataStream<Event> events) {
    return events
        .flatMap(FlinkNewSellers::pickActivity, ACTIVITY)
        .keyBy(activity -> activity.f0, Types.LONG)
        .window(TumblingEventTimeWindows.of(Rules.WINDOW))
        .reduce(
            (a, b) -> Tuple3.of(a.f0, a.f1.isEmpty() ? b.f1 : a.f1, a.f2 || b.f2),
            FlinkNewSellers::pickSeller,
            Types.POJO(NewSeller.class));
  }

  private static void pickActivity(Event event, Collector<Tuple3<Long, String, Boolean>> out) {
    Person person = event.person();
    Auction auction = event.auction();
    if (person != null) {
      out.collect(Tuple3.of(person.id(), person.name(), false));
    } else if (auction != null) {
      out.collect(Tuple3.of(auction.seller(), "", true));
    }
  }

  private static void pickSeller(
      Long person,
      TimeWindow window,
      Iterable<Tuple3<Long, String, Boolean>> folded,
      Collector<NewSeller> out) {
    Tuple3<Long, String, Boolean> all = folded.iterator().next();
    if (all.f2 && !all.f1.isEmpty()) {
      out.collect(new NewSeller(person, all.f1, window.getStart()));
    }
  }
}
