package dev.apus.internal.sql.assembly;

import static java.util.Objects.requireNonNull;

import dev.apus.Change;
import dev.apus.Computation;
import dev.apus.DataStream;
import dev.apus.Table;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.builder.GraphBuilder;
import dev.apus.internal.model.builder.StepBuilder;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.model.table.TableRows;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.List;

/** Gets at what is behind the core's handles by reflection, so that its API need not show that. */
public final class CoreAccess {
  private CoreAccess() {}

  /** Whether a stream has event time so far. */
  public static boolean isTimed(DataStream<?> stream) {
    List<StreamRef> feeds = Unchecked.cast(field(DataStream.class, "feeds", stream));
    return ((GraphBuilder) feeds.get(0).graph()).isTimed(feeds);
  }

  static StepBuilder builderOf(Computation<?> step) {
    return (StepBuilder) field(Computation.class, "step", step);
  }

  static <K, V> Table<K, V> table(
      Computation<K> owner,
      Codec<V> codec,
      DataStream<Change<K, V>> changes,
      TableRows<K, V> rows) {
    try {
      Constructor<?> constructor =
          Table.class.getDeclaredConstructor(
              String.class, Codec.class, DataStream.class, TableRows.class, List.class);
      constructor.setAccessible(true);
      return Unchecked.cast(
          constructor.newInstance(rows.step(), codec, changes, rows, List.of(builderOf(owner))));
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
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
    return new LinkageError("apus-core and apus-sql are of different versions", cause);
  }
}
