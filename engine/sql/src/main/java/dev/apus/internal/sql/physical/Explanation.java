package dev.apus.internal.sql.physical;

import static java.util.stream.Collectors.joining;

import java.util.Locale;

/** A plan for people: what each step does, and what it keeps. */
public final class Explanation {
  private static final String UNBOUNDED = "grows without bound, with ";
  private static final String FREED = "freed as the watermark passes";

  /** The kind is one word, and part of the step's name. The state is empty if there is none. */
  private record Summary(String kind, String action, String state) {}

  private Explanation() {}

  public static String of(String query, QueryPlan plan) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < plan.steps().size(); i++) {
      PlanStep step = plan.steps().get(i);
      Summary summary = summaryOf(step);
      text.append(nameOf(query, plan, i)).append(": ").append(summary.action);
      text.append(step.subject().isEmpty() ? "" : " " + step.subject());
      text.append(summary.state.isEmpty() ? "" : ". State: " + summary.state).append('\n');
      for (Feed input : step.inputs()) {
        text.append("  from ").append(sourcesOf(query, plan, input)).append('\n');
      }
    }
    return text.append("result: ")
        .append(plan.result().layout().isWeighted() ? "its rows can change" : "it only grows")
        .append("\n  from ")
        .append(sourcesOf(query, plan, plan.result()))
        .append('\n')
        .toString();
  }

  /** The name of a step in the job. State is stored under it, so it must never change. */
  public static String nameOf(String query, QueryPlan plan, int step) {
    return query + "." + (step + 1) + "-" + summaryOf(plan.steps().get(step)).kind;
  }

  private static String sourcesOf(String query, QueryPlan plan, Feed feed) {
    return feed.ports().stream()
        .map(
            port -> {
              Program program = plan.steps().get(port.step()).outputs().get(port.output());
              return nameOf(query, plan, port.step())
                  + (program.conditions().isEmpty() ? "" : ", filtered");
            })
        .collect(joining(" and "));
  }

  private static Summary summaryOf(PlanStep step) {
    Operator operator = step.operator();
    String rows = operator.isTimed() ? FREED : UNBOUNDED + "the rows of its input";
    if (operator instanceof Operator.Scan scan) {
      return new Summary("scan", "read " + scan.table(), "");
    } else if (operator instanceof Operator.Literals) {
      return new Summary("values", "give constant rows", "");
    } else if (operator instanceof Operator.Hop) {
      return new Summary("hop", "copy each row for each of its windows", "");
    } else if (operator instanceof Operator.PartialAggregate) {
      return new Summary("partial", "aggregate within each batch", "");
    } else if (operator instanceof Operator.PartialTopN top) {
      return new Summary("partial", "keep the first " + top.limit() + " within each batch", "");
    } else if (operator instanceof Operator.Latest) {
      return new Summary("latest", "keep the latest row", UNBOUNDED + "the keys");
    } else if (operator instanceof Operator.Aggregate aggregate) {
      return new Summary("group", "aggregate", stateOf(aggregate));
    } else if (operator instanceof Operator.WindowedAggregate
        || operator instanceof Operator.BucketAggregate) {
      return new Summary("window", "aggregate in windows", FREED);
    } else if (operator instanceof Operator.ClockAggregate) {
      return new Summary("clock", "aggregate in windows of processing time", "freed as they end");
    } else if (operator instanceof Operator.SessionAggregate) {
      return new Summary("session", "aggregate in sessions", FREED);
    } else if (operator instanceof Operator.EquiJoin join) {
      String kind = join.kind().name().toLowerCase(Locale.ROOT);
      return new Summary("join", kind + (join.isTimed() ? " interval join" : " join"), rows);
    } else if (operator instanceof Operator.BucketJoin join) {
      return new Summary(
          "join", join.kind().name().toLowerCase(Locale.ROOT) + " join in windows", rows);
    } else if (operator instanceof Operator.AsOf) {
      String kept = operator.isTimed() ? ", but for each key's last version" : "";
      return new Summary("as-of", "as-of join", rows + kept);
    } else if (operator instanceof Operator.LookUp) {
      return new Summary("look-up", "look up", UNBOUNDED + "the rows of the table");
    } else if (operator instanceof Operator.TopN top) {
      boolean keepsTop = !top.isTimed() && !step.inputs().get(0).layout().isWeighted();
      String state = step.subject().isEmpty() ? "those rows" : UNBOUNDED + "the partitions";
      return new Summary("top", "keep the first " + top.limit(), keepsTop ? state : rows);
    } else if (operator instanceof Operator.Over over) {
      return new Summary("over", "compute window functions", rows + remainderOf(over));
    } else if (operator instanceof Operator.Sessions) {
      return new Summary("sessions", "find each row's session", rows);
    }
    return new Summary("steady", "keep each row through a change of its partner", rows);
  }

  private static String stateOf(Operator.Aggregate aggregate) {
    boolean hasSets = !aggregate.folding().sets().isEmpty();
    if (aggregate.isTotal()) {
      return hasSets ? UNBOUNDED + "the distinct values" : "one row";
    }
    return UNBOUNDED + (hasSets ? "the groups and their distinct values" : "the groups");
  }

  private static String remainderOf(Operator.Over over) {
    return over.isTimed() && over.keepsPartitions()
        ? ", but for each partition's totals and last rows, so it " + UNBOUNDED + "the partitions"
        : "";
  }
}
