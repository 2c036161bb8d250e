package dev.apus.sql;

import dev.apus.ApusException;
import dev.apus.DataStream;
import dev.apus.Pipeline;
import dev.apus.Table;
import dev.apus.internal.contracts.util.Names;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.sql.assembly.QueryDefinition;
import dev.apus.internal.sql.assembly.TableInput;
import dev.apus.internal.sql.binding.RegisteredFunction;
import dev.apus.internal.sql.calcite.FrontEnd;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The tables and functions that a pipeline's queries may use.
 *
 * <pre>{@code
 * Sql sql = Sql.of(pipeline);
 * sql.register("orders", orders).primaryKey("id");
 * Table<String, Spent> spent = sql
 *     .query("spent", "SELECT customer, SUM(cents) AS cents FROM orders GROUP BY customer")
 *     .toTable(Spent.class, String.class, "customer");
 * }</pre>
 */
public final class Sql {
  private final Pipeline pipeline;
  private final Map<String, String> pins;
  private final Map<String, SqlInput> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, RegisteredFunction> functions =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private Sql(Pipeline pipeline, Map<String, String> pins) {
    this.pipeline = pipeline;
    this.pins = Map.copyOf(pins);
  }

  /** A stored job then continues only if its queries are planned as they were. */
  public static Sql of(Pipeline pipeline) {
    return new Sql(pipeline, Map.of());
  }

  /**
   * As {@link #of(Pipeline)}, where the queries of a stored job keep the plans that it has stored.
   *
   * @param pins what {@link dev.apus.JournalReader#pins} gives for that job
   */
  public static Sql of(Pipeline pipeline, Map<String, String> pins) {
    return new Sql(pipeline, pins);
  }

  /** Makes each record a row, with a column for each component. */
  public SqlInput register(String name, DataStream<?> records) {
    return add(name, SqlInput.of(name, records));
  }

  /** The same for one member of a sealed interface. The stream's other records are passed over. */
  public <T> SqlInput register(String name, DataStream<T> records, Class<? extends T> member) {
    return add(name, SqlInput.of(name, records, member));
  }

  /** The same for a table's rows. If those are no records, the columns are key and value. */
  public SqlInput register(String name, Table<?, ?> table) {
    return add(name, SqlInput.of(name, table));
  }

  /** The same for rows of which only those columns are read that a query uses. */
  public SqlInput register(String name, RowSource source) {
    return add(name, SqlInput.of(name, source));
  }

  /**
   * Adds a function, which gives NULL for NULL without being called. It must give the same for the
   * same argument as long as the job lives. What it throws is an error of the row.
   */
  public <A, R> Sql function(
      String name,
      Class<A> parameter,
      Class<R> result,
      Function<? super A, ? extends @Nullable R> function) {
    return function(
        name,
        List.of(parameter),
        result,
        arguments -> function.apply(Unchecked.cast(arguments.get(0))));
  }

  /** The same with two parameters. */
  public <A, B, R> Sql function(
      String name,
      Class<A> first,
      Class<B> second,
      Class<R> result,
      BiFunction<? super A, ? super B, ? extends @Nullable R> function) {
    return function(
        name,
        List.of(first, second),
        result,
        arguments ->
            function.apply(Unchecked.cast(arguments.get(0)), Unchecked.cast(arguments.get(1))));
  }

  /** The same with any number of parameters. */
  public <R> Sql function(
      String name,
      List<Class<?>> parameters,
      Class<R> result,
      Function<List<Object>, ? extends @Nullable R> function) {
    if (FrontEnd.hasFunction(name) || functions.containsKey(name)) {
      throw new ApusException(
          "There is a function named '" + name + "' already. Give yours another name.");
    }
    functions.put(name, RegisteredFunction.of(name, parameters, result, function));
    return this;
  }

  /**
   * Checks and plans a query. Its steps are added when its result is asked for.
   *
   * @param name that of its steps, by which a job knows their state
   * @throws ApusException that says where the query is wrong, or what in it cannot be run
   */
  public Query query(String name, String text) {
    Map<String, TableInput> inputs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    tables.forEach((table, input) -> inputs.put(table, input.snapshot()));
    return new Query(
        new QueryDefinition(
            pipeline, Names.checked("query", name), text, inputs, Map.copyOf(functions), pins));
  }

  private SqlInput add(String name, SqlInput input) {
    if (name.isEmpty() || tables.putIfAbsent(name, input) != null) {
      throw new ApusException(
          "A table cannot be named '" + name + "'. Give each a name of its own.");
    }
    return input;
  }
}
