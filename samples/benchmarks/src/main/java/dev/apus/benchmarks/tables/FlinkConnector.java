package dev.apus.benchmarks.tables;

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

/** A trial's two ends as tables, in Flink's own rows, so that nothing is converted. */
public final class FlinkConnector implements DynamicTableSourceFactory, DynamicTableSinkFactory {
  static final String NAME = "trial";

  private static final ConfigOption<String> TRIAL =
      ConfigOptions.key("trial").stringType().noDefaultValue();

  @Override
  public String factoryIdentifier() {
    return NAME;
  }

  @Override
  public Set<ConfigOption<?>> requiredOptions() {
    return Set.of(TRIAL);
  }

  @Override
  public Set<ConfigOption<?>> optionalOptions() {
    return Set.of();
  }

  @Override
  public DynamicTableSource createDynamicTableSource(DynamicTableFactory.Context table) {
    return new FlinkEditSource(
        trialOf(table), Edits.Input.valueOf(table.getObjectIdentifier().getObjectName()));
  }

  @Override
  public DynamicTableSink createDynamicTableSink(DynamicTableFactory.Context table) {
    return new FlinkChangeSink(trialOf(table));
  }

  private static Shared<TableTrial> trialOf(DynamicTableFactory.Context table) {
    return new Shared<>(
        UUID.fromString(table.getCatalogTable().getOptions().get(TRIAL.key())), TableTrial.class);
  }
}
