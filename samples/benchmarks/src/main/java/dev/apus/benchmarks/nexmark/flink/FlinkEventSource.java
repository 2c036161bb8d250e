package dev.apus.benchmarks.nexmark.flink;

import dev.apus.benchmarks.flink.FlinkGeneratorSource;
import dev.apus.benchmarks.flink.PartitionedSource;
import dev.apus.benchmarks.nexmark.workload.Event;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.Shared;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;

/** A trial's events as a source. Each subtask reads its own partition. */
record FlinkEventSource(Shared<Trial> trial, boolean timed) implements PartitionedSource<Event> {
  @Override
  public SourceReader<Event, Position> createReader(SourceReaderContext context) {
    return new Reader(trial.get(), context.getIndexOfSubtask(), timed);
  }

  private static final class Reader implements SourceReader<Event, Position> {
    private final Trial trial;
    private final int partition;
    private final boolean timed;
    private Trial.Cursor cursor;

    Reader(Trial trial, int partition, boolean timed) {
      this.trial = trial;
      this.partition = partition;
      this.timed = timed;
      cursor = trial.open(partition, 0);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<Event> out) {
      for (int i = 0; i < FlinkGeneratorSource.RECORDS_PER_POLL; i++) {
        Event event = cursor.next(Event.FORM);
        if (event == null) {
          return InputStatus.END_OF_INPUT;
        }
        if (timed) {
          out.collect(event, event.time());
        } else {
          out.collect(event);
        }
      }
      return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public List<Position> snapshotState(long checkpoint) {
      return List.of(new Position(cursor.position()));
    }

    @Override
    public void addSplits(List<Position> restored) {
      cursor = trial.open(partition, restored.get(0).records());
    }

    @Override
    public void start() {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }
}
