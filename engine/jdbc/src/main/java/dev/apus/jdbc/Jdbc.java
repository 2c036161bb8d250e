package dev.apus.jdbc;

import dev.apus.ApusException;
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
import org.jspecify.annotations.Nullable;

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

  /** Gives a row's value in a column, counted from 0. */
  @FunctionalInterface
  public interface ValueAt<R> {
    @Nullable Object get(R row, int column);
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
    return rows(table, type, List.of());
  }

  /**
   * As {@link #insert}, but a row with the same key is updated. It uses {@code ON CONFLICT}, so the
   * key's components must be those of a unique index.
   */
  public <R extends Record> JdbcSink<R> upsert(
      String table, Class<R> type, String key, String... moreOfKey) {
    return rows(table, type, keyOf(key, moreOfKey));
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
    List<String> names = keyOf(key, moreOfKey);
    return mirroring(
        new MirrorStatements<>(
            table, RowField.of(type, names), Codec.ofRecord(type), names, /* checksKey= */ true));
  }

  /** As {@link #insert}, for rows whose columns are known only at run time. */
  public <R> JdbcSink<R> insertColumns(
      String table, Codec<R> codec, List<String> columns, ValueAt<R> values) {
    RowStatement<R> statement =
        new RowStatement<>(table, RowField.of(columns, values, List.of()), List.of());
    return new JdbcSink<>(lender, codec, statement, Optional.empty());
  }

  /**
   * As {@link #mirror}, for rows whose columns are known only at run time.
   *
   * @param key at least one of the columns. They must hold the table's key, which is not checked
   */
  public <R> JdbcSink<Change<?, R>> mirrorColumns(
      String table, Codec<R> codec, List<String> columns, ValueAt<R> values, List<String> key) {
    if (key.isEmpty()) {
      throw new ApusException("The mirror in " + table + " has no key. Name at least one column.");
    }
    return mirroring(
        new MirrorStatements<>(
            table, RowField.of(columns, values, key), codec, key, /* checksKey= */ false));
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

  private <R> JdbcSink<Change<?, R>> mirroring(MirrorStatements<R> statements) {
    return new JdbcSink<>(lender, statements.codec(), statements, Optional.empty());
  }

  private <R extends Record> JdbcSink<R> rows(String table, Class<R> type, List<String> key) {
    RowStatement<R> statement = new RowStatement<>(table, RowField.of(type, key), key);
    return new JdbcSink<>(lender, Codec.ofRecord(type), statement, Optional.empty());
  }
}
