package dev.apus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;

/**
 * What is done for each record.
 *
 * @param key of an upsert: it is equal for two records if the later replaces the earlier
 * @param order present if only each key's last record is to be sent, and in this order
 */
record RowOperation<T>(
    Function<T, String> sql,
    Jdbc.Binder<T> binder,
    Optional<Function<T, Object>> key,
    Optional<Comparator<T>> order) {
  /** Works the operation out, once the database can be looked at. */
  interface Maker<T> {
    RowOperation<T> in(Connection connection) throws SQLException;

    /** Present for a mirror, since only that has a table to itself. */
    default Optional<String> mirroredTable() {
      return Optional.empty();
    }
  }

  RowOperation(String sql, Jdbc.Binder<T> binder, Optional<Function<T, Object>> key) {
    this(record -> sql, binder, key, Optional.empty());
  }
}
