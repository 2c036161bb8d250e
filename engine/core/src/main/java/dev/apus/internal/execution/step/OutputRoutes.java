package dev.apus.internal.execution.step;

import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.column.RecordColumns;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.model.plan.Stage;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.Watermark;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The edges out of one subtask, each with the records that it takes. */
final class OutputRoutes {
  private record RoutedOutput(Router router, StepOutput output) {}

  private final List<RoutedOutput> routes = new ArrayList<>();

  /** Takes a way to find the records of a step's port, by the names of both. */
  OutputRoutes(
      Plan plan, Stage stage, WorkContext work, BiFunction<String, String, StepOutput> outputs) {
    int lane = 0;
    for (Edge edge : plan.edgesFrom(stage)) {
      Router router = new Router(plan, edge, work, lane);
      String port = edge.step().ports().get(edge.port()).name();
      routes.add(new RoutedOutput(router, outputs.apply(edge.step().name(), port)));
      lane += router.lanes();
    }
  }

  boolean isEmpty() {
    return routes.isEmpty();
  }

  Stream<StepOutput> outputs() {
    return routes.stream().map(RoutedOutput::output);
  }

  boolean take(@Nullable StepOutput output) {
    return outputs().anyMatch(routed -> routed.equals(output));
  }

  /** Whether no edge has more records waiting than this, and all of them no more heap. */
  boolean holdAtMost(int rows, long bytes) {
    long held = 0;
    for (RoutedOutput route : routes) {
      RecordColumns records = route.output.records();
      if (records.size > rows) {
        return false;
      }
      held += records.size * route.router.rowBytes(records);
    }
    return held <= bytes;
  }

  /** Takes the watermarks of the head's ports, and returns a hash of what {@link Router} does. */
  long send(List<Watermark> before, List<Watermark> after, StepChain.Batches out) {
    long digest = 0;
    for (RoutedOutput route : routes) {
      RecordColumns records = route.output.records();
      int port = route.output.headPort();
      long batches =
          NoInline.call(() -> route.router.route(records, before.get(port), after.get(port), out));
      digest = KeyWords.hash(digest) + batches;
    }
    return digest;
  }
}
