package dev.apus.jdbc;

import dev.apus.Change;
import dev.apus.Table;
import dev.apus.codec.Codec;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;

/**
 * The way to a SQL database, from which sinks are made. The driver is the application's to add.
 *
 * <pre>{@code
 * record Low(String sensorId, double temperature) {}
 *
 * lows.sink("table", Jdbc.at(url).upsert("lows", Low.class, "sensorId"));
 * }</pre>
 */
public final class Jdbc {
  /** Sets the parameters of a statement. It must be deterministic. */
  @FunctionalInterface
  public interface Binder<T> {
    /** Sets every parameter from a record, and does not run the statement. */
    void bind(T record, PreparedStatement statement) throws SQLException;
  }

  private final ConnectionLender lender;

  private Jdbc(ConnectionLender lender) {
    this.lender = lender;
  }

  /** Connects through the driver that takes this URL. */
  public static Jdbc at(String url) {
    return at(url, Map.of());
  }

  /** Takes properties for the driver, such as {@code user} and {@code password}. */
  public static Jdbc at(String url, Map<String, String> properties) {
    return new Jdbc(ConnectionLender.at(url, properties));
  }

  /**
   * Borrows a connection from a pool of your own for each commit. All sinks together hold at most
   * four of a pool's at a time, and none while they are idle.
   */
  public static Jdbc of(DataSource source) {
    return new Jdbc(ConnectionLender.of(source));
  }

  /**
   * Inserts a row for each record. A component goes to the column of its name; case and underscores
   * do not matter.
   *
   * @param table as it is written in SQL, perhaps with its schema
   */
  public <R extends Record> JdbcSink<R> insert(String table, Class<R> type) {
    return rows(new RowStatement<>(table, type, List.of()), type);
  }

  /**
   * As {@link #insert}, but a row with the same key is updated. It uses {@code ON CONFLICT}, so the
   * key's components must be those of a unique index.
   */
  public <R extends Record> JdbcSink<R> upsert(
      String table, Class<R> type, String key, String... moreOfKey) {
    return rows(new RowStatement<>(table, type, keyOf(key, moreOfKey)), type);
  }

  /**
   * For {@link Table#mirror}: keeps a table's rows in the database, with {@linkplain #upsert
   * upserts} and deletes.
   *
   * @param key with the rest, the components that hold the table's key. If that is a record, they
   *     are in the order of its own
   */
  public <R extends Record> JdbcSink<Change<?, R>> mirror(
      String table, Class<R> type, String key, String... moreOfKey) {
    MirrorStatements<R> statements = new MirrorStatements<>(table, type, keyOf(key, moreOfKey));
    return new JdbcSink<>(lender, statements.codec(), statements, Optional.empty());
  }

  /** Runs a statement of your own for each record. */
  public <T> JdbcSink<T> execute(String sql, Codec<T> codec, Binder<T> binder) {
    return new JdbcSink<>(
        lender,
        codec,
        connection -> new RowOperation<>(sql, binder, Optional.empty()),
        Optional.empty());
  }

  /** The same, with a class for {@linkplain Codec#of(Class) its codec}. */
  public <T> JdbcSink<T> execute(String sql, Class<T> type, Binder<T> binder) {
    return execute(sql, Codec.of(type), binder);
  }

  private static List<String> keyOf(String first, String[] others) {
    return Stream.concat(Stream.of(first), Stream.of(others)).toList();
  }

  private <R extends Record> JdbcSink<R> rows(RowStatement<R> statement, Class<R> type) {
    return new JdbcSink<>(lender, Codec.ofRecord(type), statement, Optional.empty());
  }
}
