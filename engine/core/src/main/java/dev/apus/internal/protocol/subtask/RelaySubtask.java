package dev.apus.internal.protocol.subtask;

import dev.apus.JobStatus.Rejection;
import dev.apus.internal.execution.commit.Commit;
import dev.apus.internal.execution.step.StepChain;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Watermark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A Swift map without state. It writes nothing, ever: each batch is answered at once by one of the
 * same number on every lane that continues it, and is acknowledged when all of those are.
 *
 * <p>It takes whatever it is sent, since holding back a lane could starve a receiver's replay. What
 * it holds is bounded by what its origins may leave unacknowledged.
 */
final class RelaySubtask extends Subtask {
  private final StepChain chain;
  private final List<OutputPort> ports;
  private final int fanOut;

  /** Each lane's last watermark, which is only shown. */
  private final List<Watermark> heard;

  private boolean opened;

  RelaySubtask(SubtaskSpec spec, SubtaskHost host, Directive directive) {
    super(spec, host, directive);
    chain =
        new StepChain(
            spec.plan(), spec.stage(), spec.newWorkContext(host), StepChain.SinkFeed.NONE);
    ports = spec.stage().head().ports();
    fanOut = outLanes.size() / inLanes.size();
    heard = new ArrayList<>(Collections.nCopies(inLanes.size(), Watermark.START));
  }

  @Override
  public void close() {
    chain.close();
  }

  @Override
  boolean isReady() {
    return true;
  }

  @Override
  boolean advance(long now) {
    if (!opened) {
      chain.open();
      opened = true;
    }
    int lane = laneReceiver.choose(any -> true);
    if (lane >= 0) {
      relay(lane);
      acknowledge(lane);
    }
    return lane >= 0;
  }

  @Override
  void probed(int lane, LaneMessage.Probe probe) {
    for (int branch = 0; branch < fanOut; branch++) {
      laneSender.forward(lane * fanOut + branch, probe);
    }
  }

  @Override
  void marked(int lane, LaneMessage.MarkPersisted mark, long now) {
    laneSender.hear(mark, now);
    acknowledge(lane / fanOut);
  }

  @Override
  boolean isQuiet() {
    return true;
  }

  @Override
  Gauges gauges() {
    return new Gauges(
        Gauges.Lap.NONE,
        unacknowledgedBatches(),
        Watermark.START.following(heard),
        Commit.Totals.NONE,
        0,
        0);
  }

  @Override
  List<Rejection> rejections() {
    return chain.rejections().latest();
  }

  @Override
  boolean waitsForReceivers() {
    return false;
  }

  private void relay(int lane) {
    BatchContent content = laneReceiver.take(lane);
    long number = laneReceiver.taken(lane);
    int input = edgeOf(inLanes.get(lane)).input();
    // The lane's earlier watermark is not used, since a restarted relay would not know it.
    chain.begin(number + ((long) lane << 40), content.clock(), Watermark.START);
    chain.feed(content);
    chain.head().takeAll(input, chain.input(), 0, content.rows().size());
    Watermark watermark = content.watermark();
    heard.set(lane, watermark);
    chain.end(
        ports.stream()
            .map(port -> port.dependsOn(OutputPort.input(input)) ? watermark : watermark.untimed())
            .toList(),
        (branch, batch) -> laneSender.put(lane * fanOut + branch, number, batch),
        counters::add);
  }

  /** A receiver that has not been heard counts as having acknowledged nothing. */
  private void acknowledge(int lane) {
    long least = fanOut == 0 ? laneReceiver.taken(lane) : Long.MAX_VALUE;
    for (int branch = 0; branch < fanOut; branch++) {
      least = Math.min(least, laneSender.acknowledged(lane * fanOut + branch));
    }
    laneReceiver.markDurable(lane, least);
  }
}
