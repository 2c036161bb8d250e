package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.flink.FlinkGeneratorSource;
import dev.apus.benchmarks.flink.PartitionedSource;
import dev.apus.benchmarks.nexmark.workload.Rules;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.Shared;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/** A trial's events as a table. Each subtask reads its own partition. */
record FlinkEventTable(Shared<FlinkSql> job, boolean hasWatermarks)
    implements ScanTableSource, SupportsSourceWatermark, PartitionedSource<RowData> {
  @Override
  public ChangelogMode getChangelogMode() {
    return ChangelogMode.insertOnly();
  }

  @Override
  public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
    return SourceProvider.of(this);
  }

  /** The readers know already, from the table's schema. */
  @Override
  public void applySourceWatermark() {}

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "events";
  }

  @Override
  public SourceReader<RowData, Position> createReader(SourceReaderContext context) {
    return new Reader(job.get(), context.getIndexOfSubtask(), hasWatermarks);
  }

  private static final class Reader implements SourceReader<RowData, Position> {
    /** In event time. Every tumbling or sliding window ends at a multiple of it. */
    private static final long WATERMARK_MILLIS = 1000;

    private final FlinkSql job;
    private final int partition;
    private final boolean hasWatermarks;
    private final RowDataForm form = new RowDataForm();
    private Trial.Cursor cursor;
    private long nextWatermark;

    /** Set once the events have all been read. */
    private @Nullable CompletableFuture<Void> end;

    Reader(FlinkSql job, int partition, boolean hasWatermarks) {
      this.job = job;
      this.partition = partition;
      this.hasWatermarks = hasWatermarks;
      cursor = job.trial().open(partition, 0);
    }

    @Override
    public InputStatus pollNext(ReaderOutput<RowData> out) {
      if (end != null) {
        return end.isDone() ? InputStatus.END_OF_INPUT : InputStatus.NOTHING_AVAILABLE;
      }
      for (int i = 0; i < FlinkGeneratorSource.RECORDS_PER_POLL; i++) {
        RowData event = cursor.next(form);
        if (event == null) {
          end = job.endOfInput();
          break;
        }
        out.collect(event);
      }
      long watermark = form.millis() - Rules.WATERMARK_DELAY.toMillis();
      if (hasWatermarks && watermark >= nextWatermark) {
        out.emitWatermark(new Watermark(watermark));
        nextWatermark = watermark - watermark % WATERMARK_MILLIS + WATERMARK_MILLIS;
      }
      return InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return end == null ? CompletableFuture.completedFuture(null) : end;
    }

    @Override
    public List<Position> snapshotState(long checkpoint) {
      return List.of(new Position(cursor.position()));
    }

    @Override
    public void addSplits(List<Position> restored) {
      cursor = job.trial().open(partition, restored.get(0).records());
    }

    @Override
    public void start() {}

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void close() {}
  }
}
