package dev.apus.internal.protocol.subtask;

import dev.apus.internal.execution.commit.Progress;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.plan.Edge;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.sharding.Watermark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A subtask's watermarks: of each input lane, of the step, and of each output. None ever falls. */
final class InputTime {
  private final List<OutputPort> portsOfStep;
  private final int[] inputOfLane;

  /** For each lane, its edge if that {@link Plan#movesInStep}, and otherwise -1. */
  private final int[] teamOfLane;

  private final boolean mayFallIdle;
  private final List<Watermark> lanes;
  private Watermark watermark = Watermark.START;
  private List<Watermark> ports;

  InputTime(SubtaskSpec spec) {
    Plan plan = spec.plan();
    List<OutputPort> ports = spec.stage().head().ports();
    List<Edge> edges =
        plan.lanesInto(spec.stage(), spec.subtask()).stream()
            .map(lane -> plan.edges().get(lane.edge()))
            .toList();
    portsOfStep = ports;
    mayFallIdle = plan.graph().mayFallIdle(spec.stage().head());
    inputOfLane = edges.stream().mapToInt(Edge::input).toArray();
    Map<Integer, Boolean> inStep = new HashMap<>();
    teamOfLane =
        edges.stream()
            .mapToInt(
                edge ->
                    inStep.computeIfAbsent(edge.id(), id -> plan.movesInStep(edge.from()))
                        ? edge.id()
                        : -1)
            .toArray();

    lanes = new ArrayList<>(Collections.nCopies(inputOfLane.length, Watermark.START));
    this.ports = Collections.nCopies(ports.size(), Watermark.START);
  }

  void restore(Progress progress) {
    watermark = progress.watermark();
    if (!progress.lanes().isEmpty()) {
      Collections.copy(lanes, progress.lanes());
      ports = progress.ports();
    }
  }

  List<Watermark> lanes() {
    return List.copyOf(lanes);
  }

  Watermark watermark() {
    return watermark;
  }

  List<Watermark> ports() {
    return ports;
  }

  void set(int lane, Watermark newest) {
    if (newest.time() >= lanes.get(lane).time()) {
      lanes.set(lane, newest);
    }
  }

  /** Moves the step's watermark on to those of its lanes. */
  void advance() {
    watermark = watermark.following(lanesOf(OutputPort.INPUTS));
  }

  /**
   * Moves each output's watermark as far as what it depends on allows.
   *
   * @param firstDueTimer the time of the first event-time timer that is due and has not fired
   */
  List<Watermark> advancePorts(long firstDueTimer, boolean visitsArePending) {
    List<Watermark> moved = new ArrayList<>(ports.size());
    for (int i = 0; i < ports.size(); i++) {
      OutputPort port = portsOfStep.get(i);
      Watermark old = ports.get(i);
      Watermark next =
          port.dependsOn(OutputPort.TIMERS | OutputPort.VISITS)
              ? watermark
              : old.following(lanesOf(port.triggers()));
      if (port.dependsOn(OutputPort.VISITS) && visitsArePending) {
        next = old;
      } else if (port.dependsOn(OutputPort.TIMERS) && firstDueTimer < next.time()) {
        next = new Watermark(Math.max(old.time(), firstDueTimer), false);
      } else if (port.dependsOn(OutputPort.TIMERS | OutputPort.VISITS) && !mayFallIdle) {
        // Input that has run out is idle until its end is announced, and the end will fire timers.
        next = new Watermark(next.time(), false);
      }
      moved.add(next);
    }
    ports = moved;
    return moved;
  }

  /** Keeps each output's watermark where it is, and has it hold its receivers back. */
  List<Watermark> holdPorts() {
    ports = ports.stream().map(old -> new Watermark(old.time(), false)).toList();
    return ports;
  }

  /**
   * A team counts as its slowest lane, and is only idle as a whole: each has timers yet to fire.
   */
  private List<Watermark> lanesOf(long inputs) {
    Map<Integer, Watermark> byTeam = new HashMap<>();
    for (int lane = 0; lane < lanes.size(); lane++) {
      if ((inputs & OutputPort.input(inputOfLane[lane])) != 0) {
        byTeam.merge(
            teamOfLane[lane] < 0 ? ~lane : teamOfLane[lane],
            lanes.get(lane),
            (a, b) -> new Watermark(Math.min(a.time(), b.time()), a.idle() && b.idle()));
      }
    }
    return List.copyOf(byTeam.values());
  }
}
