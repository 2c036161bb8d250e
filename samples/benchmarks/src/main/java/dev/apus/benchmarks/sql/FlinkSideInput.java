package dev.apus.benchmarks.sql;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.LookupFunction;

/** Query 13's table, which each subtask looks up in memory. */
public final class FlinkSideInput extends LookupFunction implements LookupTableSource {
  private static final long serialVersionUID = 1;

  private static final Map<Long, List<RowData>> ROWS =
      LongStream.range(0, SqlQuery.SIDE_INPUT_ROWS)
          .boxed()
          .collect(
              Collectors.toMap(
                  id -> id,
                  id -> List.of(GenericRowData.of(id, RowDataForm.textOf(id.toString())))));

  @Override
  public Collection<RowData> lookup(RowData key) {
    return ROWS.getOrDefault(key.getLong(0), List.of());
  }

  @Override
  public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
    return LookupFunctionProvider.of(this);
  }

  @Override
  public DynamicTableSource copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "side input";
  }
}
