package dev.apus.internal.step;

import dev.apus.internal.plan.Edge;
import dev.apus.internal.plan.Plan;
import dev.apus.internal.plan.Stage;
import dev.apus.internal.sharding.Keys;
import dev.apus.internal.sharding.Watermark;
import dev.apus.internal.state.Boundary;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The edges out of one subtask, each with the records that it takes. */
final class Routes {
  private record Route(Router router, Tap tap) {}

  private final List<Route> routes = new ArrayList<>();

  /** Takes a way to find the records of a step's port, by the names of both. */
  Routes(Plan plan, Stage stage, Frame frame, BiFunction<String, String, Tap> taps) {
    int lane = 0;
    for (Edge edge : plan.edgesFrom(stage)) {
      Router router = new Router(plan, edge, frame, lane);
      String port = edge.step().ports().get(edge.port()).name();
      routes.add(new Route(router, taps.apply(edge.step().name(), port)));
      lane += router.lanes();
    }
  }

  boolean isEmpty() {
    return routes.isEmpty();
  }

  Stream<Tap> taps() {
    return routes.stream().map(Route::tap);
  }

  boolean take(@Nullable Tap tap) {
    return taps().anyMatch(routed -> routed.equals(tap));
  }

  /** Whether no edge has more records waiting than this, and all of them no more heap. */
  boolean holdAtMost(int rows, long bytes) {
    long held = 0;
    for (Route route : routes) {
      Records records = route.tap.records();
      if (records.size > rows) {
        return false;
      }
      held += records.size * route.router.rowBytes(records);
    }
    return held <= bytes;
  }

  /** Takes the watermarks of the head's ports, and returns a hash of what {@link Router} does. */
  long send(List<Watermark> before, List<Watermark> after, Chain.Batches out) {
    long digest = 0;
    for (Route route : routes) {
      Records records = route.tap.records();
      int port = route.tap.headPort();
      long batches =
          Boundary.call(() -> route.router.route(records, before.get(port), after.get(port), out));
      digest = Keys.hash(digest) + batches;
    }
    return digest;
  }
}
