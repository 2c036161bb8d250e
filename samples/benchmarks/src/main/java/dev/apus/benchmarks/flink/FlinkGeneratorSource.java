package dev.apus.benchmarks.flink;

import dev.apus.benchmarks.workload.Input;
import dev.apus.benchmarks.workload.Shared;
import dev.apus.benchmarks.workload.WindowWorkload;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** An {@link Input} as a source of keys and values. Each subtask reads its own partition. */
public record FlinkGeneratorSource(Shared<Input> input, boolean timed)
    implements PartitionedSource<Tuple2<Long, Double>> {

  static final TypeInformation<Tuple2<Long, Double>> EVENTS = Types.TUPLE(Types.LONG, Types.DOUBLE);

  /** Spreads the cost of a turn of the task's mailbox loop. */
  public static final int RECORDS_PER_POLL = 128;

  private static final Executor AFTER_POLL_INTERVAL =
      CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS, Runnable::run);

  /** The records of an input, without event time. */
  static DataStream<Tuple2<Long, Double>> untimed(StreamExecutionEnvironment flink, Input input) {
    FlinkGeneratorSource source =
        new FlinkGeneratorSource(Shared.of(Input.class, input), /* timed= */ false);
    return flink.fromSource(source, WatermarkStrategy.noWatermarks(), "generator", EVENTS);
  }

  @Override
  public SourceReader<Tuple2<Long, Double>, Position> createReader(SourceReaderContext context) {
    return new Reader(input.get(), context.getIndexOfSubtask(), timed);
  }

  private static final class Reader implements SourceReader<Tuple2<Long, Double>, Position> {
    private final Input input;
    private final int partition;
    private final boolean timed;
    private Input.Cursor cursor;
    private CompletableFuture<Void> available = CompletableFuture.completedFuture(null);

    Reader(Input input, int partition, boolean timed) {
      this.timed = timed;
      this.input = input;
      this.partition = partition;
      cursor = input.open(partition, 0);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Tuple2<Long, Double>> out) {
      int due = cursor.due();
      for (int i = Math.min(due, RECORDS_PER_POLL); i > 0; i--) {
        if (!cursor.advance()) {
          return InputStatus.END_OF_INPUT;
        }
        Tuple2<Long, Double> event = Tuple2.of(cursor.key(), cursor.value());
        if (timed) {
          out.collect(event, WindowWorkload.timeOf(cursor));
        } else {
          out.collect(event);
        }
      }
      if (due > RECORDS_PER_POLL) {
        return InputStatus.MORE_AVAILABLE;
      }
      if (available.isDone()) {
        available = CompletableFuture.runAsync(() -> {}, AFTER_POLL_INTERVAL);
      }
      return InputStatus.NOTHING_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return available;
    }

    @Override
    public List<Position> snapshotState(long checkpoint) {
      return List.of(new Position(cursor.position()));
    }

    @Override
    public void addSplits(List<Position> restored) {
      cursor = input.open(partition, restored.get(0).records());
    }

    @Override
    public void start() {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }
}
