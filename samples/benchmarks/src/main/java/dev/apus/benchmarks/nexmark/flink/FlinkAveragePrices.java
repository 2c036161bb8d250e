package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.nexmark.workload.Auction;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Row.Sales;
import dev.apus.benchmarks.nexmark.workload.Row.SalesChange;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.RichCoFlatMapFunction;
import org.apache.flink.util.Collector;

/** Query 4: each rise of an auction's highest bid changes the average of its category. */
final class FlinkAveragePrices {
  /** An array, since it is also the state, and is changed in place. */
  private static final TypeInformation<long[]> LOT =
      PrimitiveArrayTypeInfo.LONG_PRIMITIVE_ARRAY_TYPE_INFO;

  private static final int ID = 0;
  private static final int CATEGORY = 1;
  private static final int OPENS = 2;
  private static final int EXPIRES = 3;
  private static final int HIGHEST = 4;

  /** Auction, price and time. */
  private static final TypeInformation<Tuple3<Long, Long, Long>> OFFER =
      Types.TUPLE(Types.LONG, Types.LONG, Types.LONG);

  /** Category, whether it is the auction's first, and amount. */
  private static final TypeInformation<Tuple3<Long, Boolean, Long>> RISE =
      Types.TUPLE(Types.LONG, Types.BOOLEAN, Types.LONG);

  private FlinkAveragePrices() {}

  static DataStream<SalesChange> of(DataStream<Event> events) {
    return events
        .flatMap(FlinkAveragePrices::pickLot, LOT)
        .connect(
            FlinkBids.map(events, OFFER, bid -> Tuple3.of(bid.auction(), bid.price(), bid.time())))
        .keyBy(lot -> lot[ID], offer -> offer.f0, Types.LONG)
        .flatMap(new Rises(), RISE)
        .keyBy(rise -> rise.f0, Types.LONG)
        .map(new Averages(), Types.POJO(SalesChange.class));
  }

  private static void pickLot(Event event, Collector<long[]> out) {
    Auction auction = event.auction();
    if (auction != null) {
      out.collect(
          new long[] {auction.id(), auction.category(), auction.time(), auction.expires(), 0});
    }
  }

  @SuppressWarnings("NullAway.Init") // Flink calls open first.
  private static final class Rises
      extends RichCoFlatMapFunction<long[], Tuple3<Long, Long, Long>, Tuple3<Long, Boolean, Long>> {
    private static final long serialVersionUID = 1;

    private transient ValueState<long[]> known;
    private transient ListState<Tuple3<Long, Long, Long>> waiting;

    @Override
    public void open(OpenContext context) {
      known = getRuntimeContext().getState(new ValueStateDescriptor<>("lot", LOT));
      waiting = getRuntimeContext().getListState(new ListStateDescriptor<>("waiting", OFFER));
    }

    @Override
    public void flatMap1(long[] lot, Collector<Tuple3<Long, Boolean, Long>> out) throws Exception {
      known.update(lot);
      for (Tuple3<Long, Long, Long> offer : waiting.get()) {
        flatMap2(offer, out);
      }
      waiting.clear();
    }

    @Override
    public void flatMap2(Tuple3<Long, Long, Long> offer, Collector<Tuple3<Long, Boolean, Long>> out)
        throws Exception {
      long[] lot = known.value();
      if (lot == null) {
        waiting.add(offer);
      } else if (offer.f1 > lot[HIGHEST] && lot[OPENS] <= offer.f2 && offer.f2 <= lot[EXPIRES]) {
        out.collect(Tuple3.of(lot[CATEGORY], lot[HIGHEST] == 0, offer.f1 - lot[HIGHEST]));
        lot[HIGHEST] = offer.f1;
      }
    }
  }

  @SuppressWarnings("NullAway.Init") // Flink calls open first.
  private static final class Averages
      extends RichMapFunction<Tuple3<Long, Boolean, Long>, SalesChange> {
    private static final long serialVersionUID = 1;

    private transient ValueState<Sales> sales;

    @Override
    public void open(OpenContext context) {
      sales =
          getRuntimeContext()
              .getState(new ValueStateDescriptor<>("sales", Types.POJO(Sales.class)));
    }

    @Override
    public SalesChange map(Tuple3<Long, Boolean, Long> rise) throws Exception {
      Sales before = Objects.requireNonNullElse(sales.value(), Sales.NONE);
      Sales after = before.plus(rise.f1 ? 1 : 0, rise.f2);
      sales.update(after);
      return new SalesChange(rise.f0, before, after);
    }
  }
}
