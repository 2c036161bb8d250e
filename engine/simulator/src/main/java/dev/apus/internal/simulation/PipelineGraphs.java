package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.table.TableRows;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/**
 * Gets a pipeline's graph and a table's rows by reflection, so that the public API need not show it
 * for tests.
 */
public final class PipelineGraphs {
  private PipelineGraphs() {}

  public static Graph of(Pipeline pipeline) {
    try {
      Method build = Pipeline.class.getDeclaredMethod("build");
      build.setAccessible(true);
      return (Graph) build.invoke(pipeline);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
  }

  public static <K, V> TableRows<K, V> rowsOf(Table<K, V> table) {
    try {
      Field rows = Table.class.getDeclaredField("rows");
      rows.setAccessible(true);
      return Unchecked.cast(rows.get(table));
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
  }

  private static LinkageError mismatch(ReflectiveOperationException cause) {
    return new LinkageError("apus-core and apus-simulator are of different versions", cause);
  }
}
