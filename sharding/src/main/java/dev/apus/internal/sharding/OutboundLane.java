package dev.apus.internal.sharding;

import static java.util.Objects.requireNonNull;

import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sending end of one lane: what it holds, and what it knows of its receiver. */
final class OutboundLane {
  private static final long FIRST_PROBE_MILLIS = 50;
  private static final long LAST_PROBE_MILLIS = 1000;

  private final Lane lane;
  private final int credit;
  private final NavigableMap<Long, BatchContent> held = new TreeMap<>();

  long made;
  long released;
  long acknowledged;
  long weight;
  long highestSent;
  private long taken;
  private long sent;
  private boolean heard;

  private long wanted;
  private long originFloor;
  private long probeAt = Long.MIN_VALUE;
  private long probeDelay = FIRST_PROBE_MILLIS;

  /** How far the lane had sent when it last probed, until that probe is answered. */
  private long sentAtProbe;

  OutboundLane(Lane lane, int credit) {
    this.lane = lane;
    this.credit = credit;
  }

  /** The batch after which the receiver needs more. */
  long position() {
    return Math.max(taken, acknowledged);
  }

  void resume(long lastMade, long floor) {
    made = lastMade;
    released = lastMade;
    acknowledged = floor;
  }

  void release(long upTo) {
    released = Math.max(released, upTo);
  }

  void hold(long number, BatchContent content) {
    made = Math.max(made, number);
    if (number > acknowledged && usable(number) == null) {
      held.put(number, content);
      weight += content.weight();
    }
  }

  void forget(long upTo) {
    while (!held.isEmpty() && held.firstKey() <= upTo) {
      weight -= held.pollFirstEntry().getValue().weight();
    }
  }

  void want(long number, long floor) {
    originFloor = Math.max(originFloor, floor);
    // An earlier request is left to be met first, so the receiver is not hurried for each batch.
    if (wanted <= acknowledged && number > acknowledged) {
      wanted = number;
      probeAt = Long.MIN_VALUE;
    }
  }

  void hear(LaneMessage.MarkPersisted mark, long now) {
    boolean moved = !heard || mark.taken() != taken || mark.durable() > acknowledged;
    boolean seemsLost = !moved && sentAtProbe > mark.arrived();
    if (mark.isFirst() || mark.taken() < taken || seemsLost) {
      sent = mark.arrived();
    }
    if (moved) {
      probeDelay = FIRST_PROBE_MILLIS;
      probeAt = now + probeDelay;
    }
    heard = true;
    sentAtProbe = 0;
    taken = mark.taken();
    acknowledged = Math.max(acknowledged, mark.durable());
    forget(acknowledged);
  }

  /** The batch that is due to be sent but is not held, or 0. */
  long missing() {
    long next = next();
    return next == 0 || usable(next) != null ? 0 : next;
  }

  /** Sends what is due, and returns when to be called again at the latest. */
  long pump(long now, Consumer<LaneMessage> send) {
    for (long next = next(); usable(next) != null; next = next()) {
      if (sent <= acknowledged) {
        probeAt = wanted > acknowledged ? probeAt : now + probeDelay;
      }
      send.accept(new LaneMessage.Batch(lane, next, requireNonNull(held.get(next))));
      sent = next;
      highestSent = Math.max(highestSent, next);
    }
    if (heard && acknowledged >= Math.max(released, Math.max(wanted, originFloor))) {
      return Long.MAX_VALUE;
    }
    if (now >= probeAt) {
      send.accept(new LaneMessage.Probe(lane, Math.max(acknowledged, originFloor), wanted));
      sentAtProbe = sent;
      probeAt = now + probeDelay;
      probeDelay = Math.min(2 * probeDelay, LAST_PROBE_MILLIS);
    }
    return probeAt;
  }

  /** A held batch, unless it is spent, in which case it is forgotten. */
  private @Nullable BatchContent usable(long number) {
    BatchContent content = held.get(number);
    if (content == null || !content.isSpent()) {
      return content;
    }
    held.remove(number);
    weight -= content.weight();
    return null;
  }

  private long next() {
    long next = Math.max(sent, position()) + 1;
    return heard && next <= Math.min(released, position() + credit) ? next : 0;
  }
}
