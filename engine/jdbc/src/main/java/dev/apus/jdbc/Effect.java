package dev.apus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** What is done for each record. */
record Effect<T>(String sql, Jdbc.Binder<T> binder) {
  /** Works the effect out, once the database can be looked at. */
  interface Maker<T> {
    Effect<T> in(Connection connection) throws SQLException;
  }
}
