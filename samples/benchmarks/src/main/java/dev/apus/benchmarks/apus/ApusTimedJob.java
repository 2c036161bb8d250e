package dev.apus.benchmarks.apus;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.benchmarks.apus.ApusGeneratorSource.Event;
import dev.apus.benchmarks.workload.Generator;
import dev.apus.benchmarks.workload.TimedWorkload;
import dev.apus.benchmarks.workload.Transaction;
import dev.apus.codec.Codec;
import dev.apus.connector.Sink;
import dev.apus.connector.SinkContext;
import dev.apus.connector.SinkWriter;
import dev.apus.function.Handler;
import dev.apus.function.KeyedContext;
import dev.apus.function.Output;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.nio.file.Path;

/** A running count per key in a Swift map, and a transactional sink. */
public final class ApusTimedJob {
  private static final ValueSpec<Long> COUNT = States.value("count", Codec.LONG);

  record Counted(long key, long count, long number) {}

  private ApusTimedJob() {}

  /** Runs until the input ends, with a restart for each of the workload's faults and no other. */
  public static void run(TimedWorkload workload, Path folder) {
    Pipeline pipeline = Pipeline.named("timed").parallelism(Generator.PARTITIONS);
    pipeline
        .source("generator", ApusGeneratorSource.of(workload.input(), /* isBounded= */ true))
        .keyBy(Event::key, Codec.LONG)
        .swift("count", Codec.ofRecord(Counted.class), ApusTimedJob::runningCount)
        .sink("transactions", new TransactionSink(workload));
    try (Engine engine = Engine.embedded(folder)) {
      Job job = engine.start(pipeline);
      job.await();
      workload.verifyRestarts(job.status().restarts());
    }
  }

  private static Handler<Event> runningCount(KeyedContext<Long> context, Output<Counted> out) {
    ValueState<Long> state = context.register(COUNT);
    return event -> {
      long count = state.orElse(0L) + 1;
      state.set(count);
      out.emit(new Counted(event.key(), count, (long) event.value()));
    };
  }

  private record TransactionSink(TimedWorkload workload) implements Sink<Counted, Transaction> {
    @Override
    public Codec<Transaction> stagedCodec() {
      return Codec.ofRecord(Transaction.class);
    }

    @Override
    public SinkWriter<Counted, Transaction> open(SinkContext context) {
      TimedWorkload.Staging staging = workload.newStaging(context.subtask());
      return new SinkWriter<>() {
        @Override
        public void write(Counted output) {
          staging.add(output.key(), output.count(), output.number());
        }

        @Override
        public Transaction prepare(long epoch) {
          return staging.prepare();
        }

        @Override
        public void publish(Transaction staged) {
          workload.commit(staged);
        }
      };
    }
  }
}
