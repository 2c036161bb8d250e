package dev.apus.internal.sql.assembly;

import dev.apus.ApusException;
import dev.apus.Pipeline;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.sql.binding.RegisteredFunction;
import dev.apus.internal.sql.calcite.FrontEnd;
import dev.apus.internal.sql.calcite.Mistakes;
import dev.apus.internal.sql.code.UserFunction;
import dev.apus.internal.sql.logical.BoundQuery;
import dev.apus.internal.sql.logical.Lists;
import dev.apus.internal.sql.logical.Unsupported;
import dev.apus.internal.sql.lowering.QueryPlanner;
import dev.apus.internal.sql.physical.QueryPlan;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A query with all that it refers to. State means something only under the plan that made it, so a
 * job pins the text and the plan, and a later release can go on from the stored plan.
 */
public final class QueryDefinition {
  private final Pipeline pipeline;
  private final String name;
  private final String text;
  private final Map<String, TableInput> tables;
  private final Map<String, RegisteredFunction> functions;
  private final Function<List<Integer>, QueryPlan> planner;
  private QueryPlan plan;
  private boolean isAssembled;

  /** The pins are those of the stored job, or none. */
  public QueryDefinition(
      Pipeline pipeline,
      String name,
      String text,
      Map<String, TableInput> tables,
      Map<String, RegisteredFunction> functions,
      Map<String, String> pins) {
    this.pipeline = pipeline;
    this.name = name;
    this.text = text;
    this.tables = tables;
    this.functions = functions;
    String stored = pins.get(planPin());
    planner =
        stored != null && text.strip().equals(pins.get(textPin()))
            ? key -> QueryPlan.fromText(stored)
            : planner();
    plan = planner.apply(List.of());
  }

  public String name() {
    return name;
  }

  /** The plan that runs, once that is chosen. */
  public QueryPlan plan() {
    return plan;
  }

  /** Adds the steps, for a result that is to be a table with a key, or with none is not. */
  public Assembly assemble(List<Integer> key) {
    if (isAssembled) {
      throw new ApusException(
          "Query '"
              + name
              + "' has given its result already. Use that twice, or make a second query.");
    }
    isAssembled = true;
    // A key changes how the result is kept, and not what it can hold.
    plan = key.isEmpty() ? plan : planner.apply(key).withColumns(plan.columns());
    String stored = plan.toText();
    // A job compares its pins in the order of their names, and shows the first that differs.
    pipeline.pin(textPin(), text.strip());
    pipeline.pin(
        textPin() + " by the key",
        Lists.map(key, column -> plan.columns().get(column).name()).toString());
    pipeline.pin(
        textPin() + " planned (see Sql.of with pins) as",
        Digests.of(stored.getBytes(StandardCharsets.US_ASCII)));
    pipeline.pin(planPin(), stored);
    return new Assembly(pipeline, name, plan, tables, this::function);
  }

  private Function<List<Integer>, QueryPlan> planner() {
    Mistakes mistakes = new Mistakes(name, text, Lists.map(tables.values(), TableInput::schema));
    BoundQuery query =
        FrontEnd.bind(mistakes, Lists.map(functions.values(), RegisteredFunction::signature));
    return key -> {
      try {
        return QueryPlanner.plan(query, key);
      } catch (Unsupported e) {
        throw mistakes.of(e);
      }
    };
  }

  private UserFunction function(String called) {
    UserFunction function = functions.get(called);
    if (function == null) {
      throw new ApusException(
          "Query '%s' calls the function '%s'. Register it.".formatted(name, called));
    }
    return function;
  }

  private String textPin() {
    return "query '" + name + "'";
  }

  private String planPin() {
    return textPin() + " with the plan";
  }
}
