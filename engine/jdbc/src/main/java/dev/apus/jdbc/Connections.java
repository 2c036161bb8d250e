package dev.apus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/** Where a database's connections come from, and go back to. */
interface Connections {
  Connection take() throws SQLException;

  /** It is sound if its last transaction went well, so that it may be used again. */
  void giveBack(Connection connection, boolean isSound) throws SQLException;

  /** Connections may be kept only between this and the matching {@link #writerClosed}. */
  default void writerOpened() {}

  default void writerClosed() {}
}
