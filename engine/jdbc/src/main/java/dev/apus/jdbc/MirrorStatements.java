package dev.apus.jdbc;

import dev.apus.ApusException;
import dev.apus.Change;
import dev.apus.codec.Codec;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The upserts and deletes of a table's changes. Deletes go first, since they may free a value of
 * another unique index, and each kind goes in the order of its keys.
 */
final class MirrorStatements<R> implements RowOperation.Maker<Change<?, R>> {
  /** All that is staged of a change. */
  record StagedChange<R>(boolean isDelete, R row) {}

  private final String table;
  private final List<String> key;
  private final RowStatement<R> rows;
  private final Codec<R> codec;

  /** Whether the table's key is a record or a single value, and so can be held against the row. */
  private final boolean checksKey;

  MirrorStatements(
      String table, List<RowField<R>> fields, Codec<R> codec, List<String> key, boolean checksKey) {
    this.table = table;
    this.key = key;
    rows = new RowStatement<>(table, fields, key);
    this.codec = codec;
    this.checksKey = checksKey;
  }

  /** A change is checked as it is staged, and comes back with its row's key values for a key. */
  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  Codec<Change<?, R>> codec() {
    Codec<?> staged = Codec.ofRecord(StagedChange.class, Map.of("row", codec));
    return ((Codec<StagedChange<R>>) staged).as(this::restored, this::staged);
  }

  @Override
  public Optional<String> mirroredTable() {
    return Optional.of(table);
  }

  @Override
  public RowOperation<Change<?, R>> in(Connection connection) throws SQLException {
    RowOperation<R> upsert = rows.in(connection);
    RowOperation<R> deletion = rows.deletionIn(connection);
    Function<Change<?, R>, RowOperation<R>> operationOf =
        change -> change.after().isPresent() ? upsert : deletion;
    return new RowOperation<>(
        change -> operationOf.apply(change).sql().apply(rowOf(change)),
        (change, statement) -> operationOf.apply(change).binder().bind(rowOf(change), statement),
        upsert.key().map(keyOf -> change -> keyOf.apply(rowOf(change))),
        Optional.of(
            Comparator.<Change<?, R>, Boolean>comparing(change -> change.after().isPresent())
                .thenComparing(change -> (List<?>) change.key(), MirrorStatements::compareKeys)));
  }

  /**
   * Rows are only in order under the table's own key, so any other could lose or keep one wrongly.
   */
  private StagedChange<R> staged(Change<?, R> change) {
    R row = rowOf(change);
    List<@Nullable Object> values = rows.keyValuesOf(row);
    if (values.contains(null)) {
      throw new ApusException(
          "The mirror in %s cannot find %s again, since its key %s holds a null. Map that to a value first."
              .formatted(table, row, key));
    }
    if (checksKey && !textsOf(values.stream()).equals(textsOf(partsOf(change.key())))) {
      throw new ApusException(
          ("The mirror in %s has the key %s, which is %s in the row that its table has under %s. Name the components that"
                  + " hold the table's key, in its order, or give the table that key with Table.keyBy.")
              .formatted(table, key, values, change.key()));
    }
    return new StagedChange<>(change.after().isEmpty(), row);
  }

  private Change<?, R> restored(StagedChange<R> staged) {
    Optional<R> row = Optional.of(staged.row);
    return new Change<>(
        rows.keyValuesOf(staged.row),
        staged.isDelete ? row : Optional.empty(),
        staged.isDelete ? Optional.empty() : row);
  }

  private static <R> R rowOf(Change<?, R> change) {
    return change.after().or(change::before).orElseThrow();
  }

  private static Stream<@Nullable Object> partsOf(@Nullable Object key) {
    if (key instanceof Optional<?> optional) {
      return partsOf(optional.orElse(null));
    }
    if (!(key instanceof Record)) {
      return Stream.<@Nullable Object>of(key);
    }
    Stream<Method> accessors =
        Stream.of(key.getClass().getRecordComponents()).map(RecordComponent::getAccessor);
    return accessors.flatMap(
        accessor -> {
          accessor.setAccessible(true);
          return partsOf(RowField.valueOf(accessor, key));
        });
  }

  /** As text, so that an int in the key may be a long in the row. */
  private static List<String> textsOf(Stream<@Nullable Object> values) {
    return values
        .map(
            value -> value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value))
        .toList();
  }

  @SuppressWarnings("unchecked") // Both values are of one component.
  private static int compareKeys(List<?> first, List<?> second) {
    int order = 0;
    for (int i = 0; order == 0 && i < first.size(); i++) {
      if (first.get(i) instanceof byte[] bytes) {
        order = Arrays.compareUnsigned(bytes, (byte[]) second.get(i));
      } else if (first.get(i) instanceof Comparable<?> value) {
        order = ((Comparable<Object>) value).compareTo(second.get(i));
      }
    }
    return order;
  }
}
