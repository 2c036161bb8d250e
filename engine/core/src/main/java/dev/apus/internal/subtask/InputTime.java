package dev.apus.internal.subtask;

import dev.apus.internal.commit.Progress;
import dev.apus.internal.graph.Port;
import dev.apus.sharding.Watermark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A subtask's watermarks: of each input lane, of the step, and of each output. None ever falls. */
final class InputTime {
  private final List<Port> portsOfStep;
  private final int[] inputOfLane;
  private final List<Watermark> lanes;
  private Watermark watermark = Watermark.START;
  private List<Watermark> ports;

  InputTime(List<Port> ports, int[] inputOfLane) {
    portsOfStep = ports;
    this.inputOfLane = inputOfLane;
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
    watermark = watermark.following(lanes);
  }

  /**
   * Moves each output's watermark as far as what it depends on allows.
   *
   * @param firstDueTimer the time of the first event-time timer that is due and has not fired
   */
  List<Watermark> advancePorts(long firstDueTimer, boolean visitsArePending) {
    List<Watermark> moved = new ArrayList<>(ports.size());
    for (int i = 0; i < ports.size(); i++) {
      Port port = portsOfStep.get(i);
      Watermark old = ports.get(i);
      Watermark next =
          port.dependsOn(Port.TIMERS | Port.VISITS) ? watermark : old.following(lanesOf(port));
      if (port.dependsOn(Port.VISITS) && visitsArePending) {
        next = old;
      } else if (port.dependsOn(Port.TIMERS) && firstDueTimer < next.time()) {
        next = new Watermark(Math.max(old.time(), firstDueTimer), false);
      }
      moved.add(next);
    }
    ports = moved;
    return moved;
  }

  private List<Watermark> lanesOf(Port port) {
    return IntStream.range(0, lanes.size())
        .filter(lane -> port.dependsOn(Port.input(inputOfLane[lane])))
        .mapToObj(lanes::get)
        .toList();
  }
}
