package dev.apus.internal.sharding;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * A subtask's receiving half. Each lane has room for its own window of batches, which are taken in
 * order and whole, and one mark that says how far they are durable.
 */
public final class LaneReceiver {
  private final Inbound[] lanes;
  private final Map<Lane, Integer> indexes = new HashMap<>();
  private final int credit;
  private int lastChosen;

  public LaneReceiver(List<Lane> lanes, int credit) {
    this.credit = credit;
    this.lanes = new Inbound[lanes.size()];
    for (int i = 0; i < lanes.size(); i++) {
      this.lanes[i] = new Inbound(lanes.get(i));
      indexes.put(lanes.get(i), i);
    }
  }

  public int indexOf(Lane lane) {
    return requireNonNull(indexes.get(lane));
  }

  public void accept(LaneMessage.Batch batch) {
    Inbound lane = lanes[indexOf(batch.lane())];
    if (batch.number() > lane.taken
        && batch.number() <= lane.taken + credit
        && batch.content().claim()) {
      lane.waiting.put(batch.number(), batch.content());
    }
  }

  public void accept(LaneMessage.Probe probe) {
    Inbound lane = lanes[indexOf(probe.lane())];
    lane.wanted = Math.max(lane.wanted, probe.wanted());
    lane.owesMark = true;
  }

  /** Whether a lane's next batches, as many as this, have all arrived. */
  public boolean has(int lane, int batches) {
    for (int i = 1; i <= batches; i++) {
      if (!lanes[lane].waiting.containsKey(lanes[lane].taken + i)) {
        return false;
      }
    }
    return true;
  }

  /** The next lane in rotation that is eligible and has a batch to take, or -1. */
  public int choose(IntPredicate eligible) {
    for (int i = 1; i <= lanes.length; i++) {
      int lane = (lastChosen + i) % lanes.length;
      if (has(lane, 1) && eligible.test(lane)) {
        lastChosen = lane;
        return lane;
      }
    }
    return -1;
  }

  public BatchContent take(int index) {
    Inbound lane = lanes[index];
    lane.owesMark = true;
    return requireNonNull(lane.waiting.remove(++lane.taken));
  }

  /** Raises a lane's mark, and skips whatever it covers. */
  public void markDurable(int index, long number) {
    Inbound lane = lanes[index];
    if (number > lane.durable) {
      lane.durable = number;
      lane.owesMark = true;
    }
    if (number > lane.taken) {
      lane.taken = number;
      lane.waiting.keySet().removeIf(waiting -> waiting <= number);
    }
  }

  public void markDurable(long[] numbers) {
    for (int i = 0; i < lanes.length; i++) {
      markDurable(i, numbers[i]);
    }
  }

  /** Tells each sender that has asked, or whose lane has moved, where the lane stands. */
  public void sendMarks(Consumer<LaneMessage> send) {
    for (Inbound lane : lanes) {
      if (lane.owesMark) {
        lane.owesMark = false;
        send.accept(
            new LaneMessage.MarkPersisted(lane.lane, lane.taken, lane.arrived(), lane.durable));
      }
    }
  }

  /** Whether a sender is waiting for batches that are taken, but are not durable. */
  public boolean isHurried() {
    for (Inbound lane : lanes) {
      if (lane.wanted > lane.durable && lane.taken >= lane.wanted) {
        return true;
      }
    }
    return false;
  }

  /** Whether a sender is waiting for batches that are taken, but are beyond these numbers. */
  public boolean isHurriedBeyond(long[] covered) {
    for (int i = 0; i < lanes.length; i++) {
      if (lanes[i].wanted > covered[i] && lanes[i].taken >= lanes[i].wanted) {
        return true;
      }
    }
    return false;
  }

  public long taken(int lane) {
    return lanes[lane].taken;
  }

  public long durable(int lane) {
    return lanes[lane].durable;
  }

  public long[] taken() {
    long[] taken = new long[lanes.length];
    Arrays.setAll(taken, this::taken);
    return taken;
  }

  private static final class Inbound {
    final Lane lane;
    final Map<Long, BatchContent> waiting = new HashMap<>();
    long taken;
    long durable;
    long wanted;

    /** Set from the start, so that senders learn of a restart without having to ask. */
    boolean owesMark = true;

    Inbound(Lane lane) {
      this.lane = lane;
    }

    long arrived() {
      long last = taken;
      while (waiting.containsKey(last + 1)) {
        last++;
      }
      return last;
    }
  }
}
