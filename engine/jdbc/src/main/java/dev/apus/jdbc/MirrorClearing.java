package dev.apus.jdbc;

import dev.apus.ApusException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Empties a mirror's table, before it is filled again. It deletes, since a truncation needs another
 * right, is not standard, and locks readers out.
 */
record MirrorClearing(String step, String table) {
  /** The one statement may have all of a large table to delete. */
  private static final Duration NETWORK_TIMEOUT = Duration.ofHours(1);

  void runThrough(ConnectionLender lender) throws InterruptedException {
    lender.connections().writerOpened();
    try (BorrowedConnection session = lender.open()) {
      session.extendTimeout(NETWORK_TIMEOUT);
      session.begin();
      if (hasRows(session.connection())) {
        refuseCascades(session.connection());
        OwnStatements.run(session.connection(), "DELETE FROM " + table);
      }
      session.commit();
    } catch (SQLException e) {
      if (SqlErrors.isRefusal(e)) {
        throw refusal("the database refuses: " + SqlErrors.textOf(e), e);
      }
      throw SqlErrors.explain(step, e);
    } finally {
      lender.connections().writerClosed();
    }
  }

  private boolean hasRows(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setMaxRows(1);
      try (ResultSet rows = statement.executeQuery("SELECT 1 FROM " + table)) {
        return rows.next();
      }
    }
  }

  /** The mirror's rows come back, but what the database removed along with them would not. */
  private void refuseCascades(Connection connection) throws SQLException {
    DatabaseMetaData catalog = connection.getMetaData();
    List<String> names = new ArrayList<>();
    for (String part : OwnStatements.partsOf(table)) {
      names.add(0, asStored(part, catalog));
    }
    // Without a schema all are searched, since the table may be in any on the search path.
    String schema = names.size() > 1 ? names.get(1) : null;
    try (ResultSet keys = catalog.getExportedKeys(null, schema, names.get(0))) {
      while (keys.next()) {
        int rule = keys.getInt("DELETE_RULE");
        if (rule != DatabaseMetaData.importedKeyNoAction
            && rule != DatabaseMetaData.importedKeyRestrict
            && !(keys.getString("FKTABLE_NAME").equals(keys.getString("PKTABLE_NAME"))
                && Objects.equals(
                    keys.getString("FKTABLE_SCHEM"), keys.getString("PKTABLE_SCHEM")))) {
          throw refusal(
              "a foreign key would then delete or change rows of " + keys.getString("FKTABLE_NAME"),
              null);
        }
      }
    }
  }

  private static String asStored(String name, DatabaseMetaData catalog) throws SQLException {
    if (name.startsWith("\"")) {
      return name.substring(1, name.length() - 1);
    }
    if (catalog.storesLowerCaseIdentifiers()) {
      return name.toLowerCase(Locale.ROOT);
    }
    return catalog.storesUpperCaseIdentifiers() ? name.toUpperCase(Locale.ROOT) : name;
  }

  private ApusException refusal(String reason, @Nullable SQLException cause) {
    return new ApusException(
        ("Mirror '%s' must empty table %s and fill it again, since its job was restored from a backup, but %s."
                + " Nothing was deleted. Drop that constraint until the job has started, or give the mirror a new table.")
            .formatted(step, table, reason),
        cause);
  }
}
