package dev.apus.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The application's connections, of which none is kept. */
record DataSourceConnections(DataSource source) implements Connections {
  @Override
  public Connection take() throws SQLException {
    return source.getConnection();
  }

  @Override
  public void giveBack(Connection connection, boolean isSound) throws SQLException {
    connection.close();
  }
}
