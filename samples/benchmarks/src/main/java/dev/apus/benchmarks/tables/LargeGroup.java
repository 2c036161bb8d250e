package dev.apus.benchmarks.tables;

import dev.apus.Engine;
import dev.apus.GroupedTable;
import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.SortOrder;
import dev.apus.Table;
import dev.apus.TableView;
import dev.apus.benchmarks.apus.Jobs;
import dev.apus.benchmarks.cases.Case;
import dev.apus.benchmarks.cases.Contender;
import dev.apus.benchmarks.cases.Timing;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A million orders of one customer are joined to it, ranked, and searched for their least. The
 * figure is the median time from sending a new least order until all three tables show it. Standard
 * error has how long a move of the customer takes, and the longest that the joined table then
 * stands still.
 */
record LargeGroup(String name) implements Case {
  private static final int ROWS = 1_000_000;
  private static final int CHANGES = 300;
  private static final int SENDS_UNDER_WAY = 10_000;
  private static final long POLL_NANOS = 200_000;

  @Override
  public String unit() {
    return "ms";
  }

  @Override
  public Set<Contender> contenders() {
    return Set.of(Contender.APUS);
  }

  @Override
  public double measure(Contender contender, Timing timing, Path folder) {
    Pipeline pipeline = Pipeline.named("large").parallelism(Generator.PARTITIONS);
    Table<Long, Edit> orders = table(pipeline, "orders");
    GroupedTable<Long, Long, Edit> byCustomer = orders.groupBy(Edit::parent, Codec.LONG);
    Table<Long, Long> least = byCustomer.min("least", Edit::amount, Codec.LONG);
    Table<Long, Edit> top =
        byCustomer.top("top", TableQuery.TOP_SIZE, SortOrder.ascending(Edit::amount));
    Table<Long, Long> placed =
        orders
            .join(table(pipeline, "customers"), Edit::parent)
            .inner("placed", Codec.LONG, (order, customer) -> customer.parent());
    Table<Long, Long> regions = placed.groupBy(region -> region, Codec.LONG).count("regions");
    try (Engine engine = Engine.embedded(folder);
        Job job = engine.start(pipeline)) {
      Inbox<Edit> orderEdits = job.inbox("orders.edits", ApusTables.EDIT);
      Inbox<Edit> customerEdits = job.inbox("customers.edits", ApusTables.EDIT);
      send(customerEdits, new Edit(0, 1, 1));
      for (int id = 0; id < ROWS; id += SENDS_UNDER_WAY) {
        send(
            orderEdits,
            LongStream.range(id, id + SENDS_UNDER_WAY)
                .mapToObj(n -> new Edit(n, 0, n + 1))
                .toArray(Edit[]::new));
      }
      await(regions.in(job), 1, (long) ROWS);
      long[] nanos = new long[CHANGES];
      for (int i = 0; i < CHANGES; i++) {
        Edit added = new Edit(ROWS + i, 0, -1 - i);
        long began = System.nanoTime();
        send(orderEdits, added);
        await(least.in(job), 0, added.amount());
        await(top.in(job), added.id(), added);
        await(placed.in(job), added.id(), 1L);
        nanos[i] = System.nanoTime() - began;
      }
      move(customerEdits, regions.in(job));
      job.catchUp();
      Jobs.awaitUnbroken(job);
      Arrays.sort(nanos);
      return nanos[CHANGES / 2] / 1e6;
    }
  }

  private void move(Inbox<Edit> customerEdits, TableView<Long, Long> regions) {
    long began = System.nanoTime();
    send(customerEdits, new Edit(0, 2, 1));
    long movedAt = began;
    long longest = 0;
    for (long moved = 0; moved < ROWS + CHANGES; LockSupport.parkNanos(POLL_NANOS)) {
      long count = regions.query(2L).toCompletableFuture().join().orElse(0L);
      if (count > moved) {
        moved = count;
        longest = Math.max(longest, System.nanoTime() - movedAt);
        movedAt = System.nanoTime();
      }
    }
    System.err.printf(
        "%s: a move took %d ms, with at most %d ms between commits%n",
        name, (movedAt - began) / 1_000_000, longest / 1_000_000);
  }

  private static Table<Long, Edit> table(Pipeline pipeline, String name) {
    return pipeline
        .inbox(name + ".edits", ApusTables.EDIT)
        .keyBy(Edit::id, Codec.LONG)
        .toTable(name);
  }

  private static void send(Inbox<Edit> inbox, Edit... edits) {
    Stream.of(edits)
        .map(edit -> inbox.send(edit).toCompletableFuture())
        .toList()
        .forEach(CompletableFuture::join);
  }

  private static <V> void await(TableView<Long, V> view, long key, V row) {
    while (!view.query(key).toCompletableFuture().join().equals(Optional.of(row))) {
      LockSupport.parkNanos(POLL_NANOS);
    }
  }
}
