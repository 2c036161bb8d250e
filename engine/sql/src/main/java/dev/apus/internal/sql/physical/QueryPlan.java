package dev.apus.internal.sql.physical;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.sql.logical.TableSchema;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * All that is needed to run a query. A step's inputs come before it.
 *
 * @param result has the columns, and then what else the rows are sorted by
 * @param key columns that are known to be unique
 */
public record QueryPlan(
    List<PlanStep> steps,
    Feed result,
    List<TableSchema.Attribute> columns,
    List<SortColumn> order,
    Optional<List<Integer>> key) {
  private static final int FORMAT = 1;
  private static final Codec<QueryPlan> CODEC = Codec.ofRecord(QueryPlan.class);

  public QueryPlan withColumns(List<TableSchema.Attribute> others) {
    return new QueryPlan(steps, result, others, order, key);
  }

  /** As a job stores it. */
  public String toText() {
    return FORMAT + ":" + Base64.getEncoder().encodeToString(CODEC.toBytes(this));
  }

  public static QueryPlan fromText(String text) {
    String prefix = FORMAT + ":";
    if (!text.startsWith(prefix)) {
      throw new ApusException(
          "The job has a query that a later release of Apus has planned. Use that release.");
    }
    return CODEC.fromBytes(Base64.getDecoder().decode(text.substring(prefix.length())));
  }
}
