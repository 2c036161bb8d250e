package dev.apus.benchmarks.tables;

import dev.apus.Change;
import dev.apus.GroupedTable;
import dev.apus.Pipeline;
import dev.apus.SortOrder;
import dev.apus.Table;
import dev.apus.benchmarks.apus.Jobs;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a query on Apus. */
final class ApusTables {
  static final Codec<Edit> EDIT = Codec.ofRecord(Edit.class);

  private ApusTables() {}

  /** Runs until the changes end. */
  static void run(TableTrial trial, Path folder) {
    Pipeline pipeline = Pipeline.named("tables").parallelism(Generator.PARTITIONS);
    Table<Long, Edit> orders = table(pipeline, trial, Edits.Input.ORDERS);
    GroupedTable<Long, Long, Edit> byCustomer = orders.groupBy(Edit::parent, Codec.LONG);
    Digest<Edit> ofRows =
        new Digest<>(trial, (id, row) -> TableQuery.hashOf(id, row.parent(), row.amount()));
    switch (trial.query) {
      case AGGREGATE ->
          byCustomer
              .sum("totals", Edit::amount)
              .mirror(
                  "digest",
                  new Digest<>(trial, (customer, total) -> TableQuery.hashOf(customer, total, 0)));
      case JOIN ->
          orders
              .join(table(pipeline, trial, Edits.Input.CUSTOMERS), Edit::parent)
              .inner(
                  "placed",
                  EDIT,
                  (order, customer) -> new Edit(order.id(), customer.parent(), order.amount()))
              .mirror("digest", ofRows);
      case TOP ->
          byCustomer
              .top("top", TableQuery.TOP_SIZE, SortOrder.descending(Edit::amount))
              .mirror("digest", ofRows);
    }
    Jobs.runToEnd(pipeline, folder);
  }

  private static Table<Long, Edit> table(Pipeline pipeline, TableTrial trial, Edits.Input input) {
    return pipeline
        .source(input + ".edits", new EditSource(trial, input))
        .keyBy(Edit::id, Codec.LONG)
        .toTable(input.name(), Edit::isDelete);
  }

  private record EditSource(TableTrial trial, Edits.Input input) implements Source<Edit, Long> {
    @Override
    public Codec<Edit> codec() {
      return EDIT;
    }

    @Override
    public Codec<Long> positionCodec() {
      return Codec.LONG;
    }

    @Override
    public boolean isBounded() {
      return true;
    }

    @Override
    public List<String> partitions() {
      return IntStream.range(0, Generator.PARTITIONS).mapToObj(Integer::toString).toList();
    }

    @Override
    public SourceReader<Edit, Long> open(String name, @Nullable Long position) {
      int partition = Integer.parseInt(name);
      return new SourceReader<>() {
        private long next = position == null ? 0 : position;

        @Override
        public Status read(SourceOutput<Edit> out) {
          long end = trial.available(input, partition, next);
          for (; next < end && out.wantsMore(); next++) {
            out.emit(trial.edits.get(input, partition, next), next);
          }
          if (next < trial.available(input, partition, next)) {
            return Status.MORE;
          }
          return next < trial.edits.countOf(input) ? Status.CAUGHT_UP : Status.END;
        }

        @Override
        public Long position() {
          return next;
        }
      };
    }
  }

  /** Stages what each epoch adds to the digest, so a change counts only once that is published. */
  private record Digest<V>(TableTrial trial, ToLongBiFunction<Long, V> hash)
      implements Sink<Change<Long, V>, Long> {
    @Override
    public Codec<Long> stagedCodec() {
      return Codec.LONG;
    }

    @Override
    public SinkWriter<Change<Long, V>, Long> open(SinkContext context) {
      return new SinkWriter<>() {
        private long difference;

        @Override
        public void write(Change<Long, V> change) {
          difference +=
              hashOf(change.key(), change.after()) - hashOf(change.key(), change.before());
        }

        @Override
        public Long prepare(long epoch) {
          long staged = difference;
          difference = 0;
          return staged;
        }

        @Override
        public void publish(Long staged) {
          trial.publish(staged);
        }
      };
    }

    private long hashOf(Long key, Optional<V> row) {
      return row.isPresent() ? hash.applyAsLong(key, row.get()) : 0;
    }
  }
}
