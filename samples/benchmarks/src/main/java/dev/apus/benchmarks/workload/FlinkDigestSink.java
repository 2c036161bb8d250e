package dev.apus.benchmarks.workload;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.data.RowData;

/** A sink of Flink SQL that takes every kind of change, and is its own runtime sink. */
public interface FlinkDigestSink extends DynamicTableSink, Sink<RowData> {
  @Override
  default ChangelogMode getChangelogMode(ChangelogMode requested) {
    return ChangelogMode.all();
  }

  @Override
  default SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
    return SinkV2Provider.of(this);
  }

  @Override
  default DynamicTableSink copy() {
    return this;
  }

  @Override
  default String asSummaryString() {
    return "digest";
  }
}
