package dev.apus.internal.simulation;

import static java.util.Objects.requireNonNull;

import dev.apus.DataStream;
import dev.apus.KeyedState;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.model.table.TableRows;
import dev.apus.state.KeyedSpec;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;

/**
 * Gets a pipeline's graph and what is behind its handles by reflection, so that the public API need
 * not show them for tests.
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
    return Unchecked.cast(field(Table.class, "rows", table));
  }

  public static <V> KeyedSpec<?, V> specOf(KeyedState<?, V> state) {
    return Unchecked.cast(field(KeyedState.class, "spec", state));
  }

  public static <T> Codec<T> codecOf(DataStream<T> stream) {
    return Unchecked.cast(field(DataStream.class, "codec", stream));
  }

  public static List<StreamRef> feedsOf(DataStream<?> stream) {
    return Unchecked.cast(field(DataStream.class, "feeds", stream));
  }

  private static Object field(Class<?> type, String name, Object handle) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return requireNonNull(field.get(handle));
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
  }

  private static LinkageError mismatch(ReflectiveOperationException cause) {
    return new LinkageError("apus-core and apus-simulator are of different versions", cause);
  }
}
