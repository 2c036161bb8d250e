package dev.apus.benchmarks.tables;

import dev.apus.benchmarks.flink.PartitionedSource;
import dev.apus.benchmarks.workload.Shared;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

/** The upserts and deletes of one table. Each subtask reads its own partition. */
record FlinkEditSource(Shared<TableTrial> shared, Edits.Input input)
    implements ScanTableSource, PartitionedSource<RowData> {
  private static final int CHANGES_PER_POLL = 256;
  private static final long POLL_MILLIS = 20;

  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.upsert();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return SourceProvider.of(this);
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return input.name();
  }

  @Override
  public SourceReader<RowData, Position> createReader(SourceReaderContext context) {
    TableTrial trial = shared.get();
    int partition = context.getIndexOfSubtask();
    return new SourceReader<>() {
      private long next;

      @Override
      public InputStatus pollNext(ReaderOutput<RowData> out) {
        long end = Math.min(next + CHANGES_PER_POLL, trial.available(input, partition, next));
        for (; next < end; next++) {
          Edit edit = trial.edits.get(input, partition, next);
          out.collect(
              GenericRowData.ofKind(
                  edit.isDelete() ? RowKind.DELETE : RowKind.UPDATE_AFTER,
                  edit.id(),
                  edit.parent(),
                  edit.amount()));
        }
        if (next < trial.available(input, partition, next)) {
          return InputStatus.MORE_AVAILABLE;
        }
        return next < trial.edits.countOf(input)
            ? InputStatus.NOTHING_AVAILABLE
            : InputStatus.END_OF_INPUT;
      }

      @Override
      public CompletableFuture<Void> isAvailable() {
        return CompletableFuture.runAsync(
            () -> {}, CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS));
      }

      @Override
      public List<Position> snapshotState(long checkpoint) {
        return List.of(new Position(next));
      }

      @Override
      public void addSplits(List<Position> restored) {
        next = restored.get(0).records();
      }

      @Override
      public void start() {}

      @Override
      public void notifyNoMoreSplits() {}

      @Override
      public void close() {}
    };
  }
}
