package dev.apus.benchmarks.sql;

import dev.apus.benchmarks.workload.Shared;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.types.logical.RowType;

/** The tables of a job in SQL. */
public final class FlinkSqlConnector implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  static final String NAME = "nexmark";
  static final ConfigOption<String> JOB = ConfigOptions.key("job").stringType().noDefaultValue();

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(JOB);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context table) {
    boolean hasWatermarks =
        !table.getCatalogTable().getResolvedSchema().getWatermarkSpecs().isEmpty();
    return table.getObjectIdentifier().getObjectName().equals("side_input")
        ? new FlinkSideInput()
        : new FlinkEventTable(jobOf(table), hasWatermarks);
  }

  @Override
  public DynamicTableSink createDynamicTableSink(DynamicTableFactory.Context table) {
    return new FlinkResultSink(
        jobOf(table), (RowType) table.getPhysicalRowDataType().getLogicalType());
  }

  private static Shared<FlinkSql> jobOf(DynamicTableFactory.Context table) {
    return new Shared<>(
        UUID.fromString(table.getCatalogTable().getOptions().get(JOB.key())), FlinkSql.class);
  }
}
