package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.nexmark.workload.RowTally;
import dev.apus.benchmarks.nexmark.workload.Trial;
import dev.apus.benchmarks.workload.FlinkDigestSink;
import dev.apus.benchmarks.workload.Shared;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

/**
 * Digests changes as {@link Results} does, straight from Flink's rows. The last ones count at the
 * end of the input, without waiting for a checkpoint.
 */
record FlinkResultSink(Shared<FlinkSql> job, RowType columns) implements FlinkDigestSink {
  /** Of a BIGINT times 0.908. */
  private static final int PRECISION = 23;

  private static final int SCALE = 3;

  @Override
  public SinkWriter<RowData> createWriter(WriterInitContext context) {
    SqlQuery query = job.get().query();
    Trial trial = job.get().trial();
    int[] checked =
        IntStream.range(0, columns.getFieldCount())
            .filter(column -> !uncheckedIn(query).contains(columns.getFieldNames().get(column)))
            .toArray();
    LogicalTypeRoot[] types =
        columns.getChildren().stream()
            .map(LogicalType::getTypeRoot)
            .toArray(LogicalTypeRoot[]::new);
    RowTally tally = new RowTally();
    return new SinkWriter<>() {
      @Override
      public void write(RowData row, SinkWriter.Context unused) {
        long state = 0;
        for (int column : checked) {
          state = Checksum.join(state, numberOf(row, column, types[column]));
        }
        long weight = query == SqlQuery.Q12 ? row.getLong(1) : weightOf(row.getRowKind());
        tally.add(weight, weight * new Checksum(state).value());
      }

      @Override
      public void flush(boolean endOfInput) {
        trial.publish(tally.take());
      }

      @Override
      public void close() {}
    };
  }

  /** The columns that depend on how a tie is broken, or on the clock. */
  private static Set<String> uncheckedIn(SqlQuery query) {
    return switch (query) {
      case Q9 -> Set.of("bidder", "bid_extra");
      case Q12 -> Set.of("bids", "opens", "closes");
      case Q18 -> Set.of("price", "channel", "url", "extra");
      case Q19 -> Set.of("bidder", "channel", "url", "created", "extra");
      default -> Set.of();
    };
  }

  private static long weightOf(RowKind kind) {
    return kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER ? 1 : -1;
  }

  private static long numberOf(RowData row, int column, LogicalTypeRoot type) {
    return switch (type) {
      case BIGINT -> row.getLong(column);
      case TIMESTAMP_WITHOUT_TIME_ZONE -> row.getTimestamp(column, 3).getMillisecond();
      case DECIMAL -> row.getDecimal(column, PRECISION, SCALE).toBigDecimal().hashCode();
      case CHAR, VARCHAR ->
          row.isNullAt(column) ? Checksum.NULL : sampleOf((BinaryStringData) row.getString(column));
      default -> throw new IllegalArgumentException("No query has a column of type " + type);
    };
  }

  /**
   * Reads whichever form the text has. All texts are ASCII, so their bytes are their characters.
   */
  private static long sampleOf(BinaryStringData text) {
    if (text.getJavaObject() != null || text.getSizeInBytes() < 2) {
      return Checksum.sampleOf(text.toString());
    }
    int length = text.getSizeInBytes();
    return Checksum.sampleOf(
        length,
        text.byteAt(0),
        text.byteAt(length / 3),
        text.byteAt(length - 2),
        text.byteAt(length - 1));
  }
}
