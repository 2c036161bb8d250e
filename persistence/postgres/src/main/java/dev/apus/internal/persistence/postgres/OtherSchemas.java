package dev.apus.internal.persistence.postgres;

import dev.apus.internal.persistence.failure.JournalFailures;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * The other journals in a database. Where the URL names no schema, another user or search path
 * leads to another journal, in which a job would begin again and repeat its results.
 */
final class OtherSchemas {
  private static final String ALL =
      """
      SELECT n.nspname, quote_ident(n.nspname),
        has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relname = 'apus_head' AND c.relkind = 'r' AND c.oid IS DISTINCT FROM to_regclass('apus_head')
      ORDER BY 1""";

  private record DatabaseSchema(String name, String quoted, boolean isReadable) {}

  private OtherSchemas() {}

  /** For one that cannot be read, nobody could tell later which jobs it holds. */
  static void requireAllReadable(Connection connection, String subject) throws SQLException {
    for (DatabaseSchema schema : all(connection)) {
      if (!schema.isReadable) {
        throw JournalFailures.refused(
            subject,
            "has a journal in schema '%s', which this user may not read. Grant the rights to it, or name the schema for a separate journal with currentSchema in the URL"
                .formatted(schema.name));
      }
    }
  }

  static void requireNoneHolds(Connection connection, String subject, String job)
      throws SQLException {
    for (DatabaseSchema schema : all(connection)) {
      if (schema.isReadable && holds(connection, schema, job)) {
        throw JournalFailures.refused(
            subject,
            "holds job '%s' in schema '%s', and it would begin again here. Add currentSchema=%s to the URL to continue it, or name another schema to have a separate job"
                .formatted(job, schema.name, schema.name));
      }
    }
  }

  private static boolean holds(Connection connection, DatabaseSchema schema, String job)
      throws SQLException {
    String ledgers =
        "SELECT 1 FROM %s.apus_head WHERE starts_with(persistence_id, ?) AND last_record >= keep_from LIMIT 1";
    return !Statements.query(connection, row -> true, ledgers.formatted(schema.quoted), job + "/")
        .isEmpty();
  }

  private static List<DatabaseSchema> all(Connection connection) throws SQLException {
    return Statements.query(
        connection,
        row -> new DatabaseSchema(row.getString(1), row.getString(2), row.getBoolean(3)),
        ALL);
  }
}
