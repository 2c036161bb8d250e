package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.nexmark.workload.Auction;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Person;
import dev.apus.benchmarks.nexmark.workload.Row.LocalItem;
import dev.apus.benchmarks.nexmark.workload.Rules;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple4;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.RichCoFlatMapFunction;
import org.apache.flink.util.Collector;

/** Query 3: a seller is kept for good, and an auction until its seller comes. */
final class FlinkLocalItems {
  /** Id, name, city and state. */
  private static final TypeInformation<Tuple4<Long, String, String, String>> SELLER =
      Types.TUPLE(Types.LONG, Types.STRING, Types.STRING, Types.STRING);

  /** Seller and auction. */
  private static final TypeInformation<Tuple2<Long, Long>> ITEM =
      Types.TUPLE(Types.LONG, Types.LONG);

  private FlinkLocalItems() {}

  static DataStream<LocalItem> of(DataStream<Event> events) {
    return events
        .flatMap(FlinkLocalItems::pickSeller, SELLER)
        .connect(events.flatMap(FlinkLocalItems::pickItem, ITEM))
        .keyBy(seller -> seller.f0, item -> item.f0, Types.LONG)
        .flatMap(new Join(), Types.POJO(LocalItem.class));
  }

  private static void pickSeller(Event event, Collector<Tuple4<Long, String, String, String>> out) {
    Person person = event.person();
    if (person != null && Rules.isLocal(person)) {
      out.collect(Tuple4.of(person.id(), person.name(), person.city(), person.state()));
    }
  }

  private static void pickItem(Event event, Collector<Tuple2<Long, Long>> out) {
    Auction auction = event.auction();
    if (auction != null && Rules.isSuggested(auction)) {
      out.collect(Tuple2.of(auction.seller(), auction.id()));
    }
  }

  @SuppressWarnings("NullAway.Init") // Flink calls open first.
  private static final class Join
      extends RichCoFlatMapFunction<
          Tuple4<Long, String, String, String>, Tuple2<Long, Long>, LocalItem> {
    private static final long serialVersionUID = 1;

    private transient ValueState<Tuple4<Long, String, String, String>> known;
    private transient ListState<Long> waiting;

    @Override
    public void open(OpenContext context) {
      known = getRuntimeContext().getState(new ValueStateDescriptor<>("seller", SELLER));
      waiting = getRuntimeContext().getListState(new ListStateDescriptor<>("waiting", Types.LONG));
    }

    @Override
    public void flatMap1(Tuple4<Long, String, String, String> seller, Collector<LocalItem> out)
        throws Exception {
      known.update(seller);
      for (long auction : waiting.get()) {
        out.collect(new LocalItem(seller.f1, seller.f2, seller.f3, auction));
      }
      waiting.clear();
    }

    @Override
    public void flatMap2(Tuple2<Long, Long> item, Collector<LocalItem> out) throws Exception {
      Tuple4<Long, String, String, String> seller = known.value();
      if (seller != null) {
        out.collect(new LocalItem(seller.f1, seller.f2, seller.f3, item.f1));
      } else {
        waiting.add(item.f1);
      }
    }
  }
}
