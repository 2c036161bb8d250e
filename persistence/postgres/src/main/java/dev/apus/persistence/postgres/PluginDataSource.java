package dev.apus.persistence.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Lends the plugin a journal's connections. The plugin is built from configuration, which may be
 * logged, so that holds only a name for them.
 */
public final class PluginDataSource extends PGSimpleDataSource {
  private static final long serialVersionUID = 1L;
  private static final Map<String, DataSource> POOLS = new ConcurrentHashMap<>();
  private static final AtomicLong REGISTRATIONS = new AtomicLong();

  private String pluginId = "";

  /** Returns a new plugin id, so that one actor system can use many journals. */
  static String register(DataSource pool) {
    String id = "apus.journal.postgres-" + REGISTRATIONS.incrementAndGet();
    POOLS.put(id, pool);
    return id;
  }

  static void unregister(String id) {
    POOLS.remove(id);
  }

  /** Called by Slick. */
  public void setPluginId(String id) {
    pluginId = id;
  }

  @Override
  public Connection getConnection() throws SQLException {
    DataSource pool = POOLS.get(pluginId);
    if (pool == null) {
      throw new SQLException("the journal has been closed");
    }
    return pool.getConnection();
  }
}
