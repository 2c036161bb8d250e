package dev.apus.internal.sharding;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * A subtask's sending half. It holds each lane's batches until they are acknowledged, sends them as
 * far as they are released and the receiver has credit, and probes while anything is open. Lanes
 * are independent: one without credit never holds back another.
 */
public final class LaneSender {
  private final OutboundLane[] lanes;
  private final Map<Lane, OutboundLane> byLane = new HashMap<>();
  private final int credit;

  public LaneSender(List<Lane> lanes, int credit) {
    this.credit = credit;
    this.lanes = new OutboundLane[lanes.size()];
    for (int i = 0; i < lanes.size(); i++) {
      this.lanes[i] = new OutboundLane(lanes.get(i), credit);
      byLane.put(lanes.get(i), this.lanes[i]);
    }
  }

  /** Continues the numbering that a ledger recorded. */
  public void resume(long[] made, long[] floors) {
    for (int i = 0; i < lanes.length; i++) {
      lanes[i].resume(made[i], floors[i]);
    }
  }

  /** Gives a batch its lane's next number, and returns it. It is not sent until it is released. */
  public long add(int lane, BatchContent content) {
    lanes[lane].hold(lanes[lane].made + 1, content);
    return lanes[lane].made;
  }

  /** Holds a batch that has its number already, and may be sent at once. */
  public void put(int lane, long number, BatchContent content) {
    lanes[lane].hold(number, content);
    lanes[lane].release(number);
  }

  /** Fills the numbers that were recorded but not made again, as changed code may leave them. */
  public void pad(long[] remade, long[] recorded, long clock) {
    for (int lane = 0; lane < lanes.length; lane++) {
      for (long number = remade[lane] + 1; number <= recorded[lane]; number++) {
        put(lane, number, BatchContent.empty(clock));
      }
    }
  }

  /** Lets batches go up to these numbers, now that a durable record can reproduce them. */
  public void release(long[] upTo) {
    for (int i = 0; i < lanes.length; i++) {
      lanes[i].release(upTo[i]);
    }
  }

  public void hear(LaneMessage.MarkPersisted mark, long now) {
    requireNonNull(byLane.get(mark.lane())).hear(mark, now);
  }

  /** Sends what is due, and returns when to be called again at the latest. */
  public long pump(long now, Consumer<LaneMessage> send) {
    long next = Long.MAX_VALUE;
    for (OutboundLane lane : lanes) {
      next = Math.min(next, lane.pump(now, send));
    }
    return next;
  }

  /** Asks every receiver to commit what has been released without waiting for more. */
  public void hurry() {
    for (OutboundLane lane : lanes) {
      lane.want(lane.released, 0);
    }
  }

  /** Passes an origin's probe on. */
  public void forward(int lane, LaneMessage.Probe probe) {
    lanes[lane].want(probe.wanted(), probe.floor());
  }

  /** For a sender that can make batches again: drops those that their receivers have taken. */
  public void forgetTaken() {
    for (OutboundLane lane : lanes) {
      lane.forget(lane.position());
    }
  }

  /** The batch that a lane should send next but does not hold, or 0. */
  public long missing(int lane) {
    return lanes[lane].missing();
  }

  /** Whether a lane's receiver has yet to take a batch, and will have credit for it soon. */
  public boolean needsSoon(int lane, long number) {
    long ahead = number - lanes[lane].position();
    return ahead > 0 && ahead <= 2L * credit;
  }

  /** Whether some receiver is so far behind that more work would only queue. */
  public boolean isBackedUp() {
    for (OutboundLane lane : lanes) {
      if (lane.made - lane.position() >= credit) {
        return true;
      }
    }
    return false;
  }

  /** The heap that held batches take, in bytes. */
  public long weight() {
    long weight = 0;
    for (OutboundLane lane : lanes) {
      weight += lane.weight;
    }
    return weight;
  }

  public long highestSent(int lane) {
    return lanes[lane].highestSent;
  }

  public long made(int lane) {
    return lanes[lane].made;
  }

  public long acknowledged(int lane) {
    return lanes[lane].acknowledged;
  }

  /** Whether every lane is acknowledged up to its number here. */
  public boolean hasAcknowledged(long[] numbers) {
    for (int i = 0; i < lanes.length; i++) {
      if (lanes[i].acknowledged < numbers[i]) {
        return false;
      }
    }
    return true;
  }

  /** The last number given on each lane. */
  public long[] made() {
    return column(lane -> lane.made);
  }

  /** How far each lane is acknowledged, and so forgotten. */
  public long[] floors() {
    return column(lane -> lane.acknowledged);
  }

  private long[] column(ToLongFunction<OutboundLane> field) {
    long[] column = new long[lanes.length];
    Arrays.setAll(column, i -> field.applyAsLong(lanes[i]));
    return column;
  }
}
