package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.Events;
import dev.apus.benchmarks.nexmark.workload.Row;
import java.util.function.Consumer;

/** Each query as a plain loop over the events. */
final class PlainSql {
  private PlainSql() {}

  static void run(SqlQuery query, Events events, Consumer<Row> out) {
    Replay replay = new Replay(events);
    PlainProjections projections = new PlainProjections(replay, out);
    PlainJoins joins = new PlainJoins(replay, out);
    PlainWindows windows = new PlainWindows(replay, out);
    PlainGroups groups = new PlainGroups(replay, out);
    Runnable loop =
        switch (query) {
          case Q0 -> projections::all;
          case Q1 -> projections::inEuros;
          case Q2 -> projections::selected;
          case Q3 -> joins::localItems;
          case Q4 -> joins::categoryPrices;
          case Q5 -> windows::hotItems;
          case Q7 -> windows::highestBids;
          case Q8 -> windows::newSellers;
          case Q9 -> joins::winningBids;
          case Q10 -> projections::filed;
          case Q11 -> windows::sessions;
          case Q12 -> windows::arrivals;
          case Q13 -> joins::notedBids;
          case Q14 -> projections::computed;
          case Q15 -> groups::dayReports;
          case Q16 -> groups::channelReports;
          case Q17 -> groups::auctionReports;
          case Q18 -> groups::lastBids;
          case Q19 -> groups::rankedBids;
          case Q20 -> joins::expandedBids;
          case Q21 -> projections::withChannelIds;
          case Q22 -> projections::withFolders;
        };
    loop.run();
  }
}
