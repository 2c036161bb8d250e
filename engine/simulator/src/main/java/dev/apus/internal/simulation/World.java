package dev.apus.internal.simulation;

import dev.apus.internal.sharding.KeyWords;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** Time, chance and the network of one simulation. All that happens is an event here. */
final class World {
  private record Event(
      long time, boolean yields, long order, @Nullable Object owner, Runnable action) {}

  final Random random;
  private final Queue<Event> events =
      new PriorityQueue<>(
          Comparator.comparingLong(Event::time)
              .thenComparing(Event::yields)
              .thenComparingLong(Event::order));
  private final double loss;
  private final double crashes;
  private final boolean still;
  private long now;
  private long scheduled;

  /** How many more faults of the kinds that stop something there may be. */
  private int crashesLeft;

  private long faultyUntil;

  World(long seed) {
    this(seed, 1_700_000_000_000L, false);
  }

  private World(long seed, long now, boolean still) {
    this.now = now;
    this.still = still;
    random = new Random(KeyWords.hash(seed));
    loss = pick(0.0, 0.05, 0.3);
    crashes = pick(0.002, 0.01, 0.03);
  }

  /** One in which messages and writes take no time, so that the clock moves only when told to. */
  static World stillAt(long now) {
    return new World(0, now, true);
  }

  boolean isStill() {
    return still;
  }

  long now() {
    return now;
  }

  /** What is pending stays as far away as it was, since real alarms do not go by the wall clock. */
  void setClockBack(long millis) {
    List<Event> pending = List.copyOf(events);
    events.clear();
    pending.forEach(
        old ->
            events.add(new Event(old.time - millis, old.yields, old.order, old.owner, old.action)));
    now -= millis;
    faultyUntil -= millis;
  }

  void beFaulty(long millis, int mostCrashes) {
    faultyUntil = now + millis;
    crashesLeft = mostCrashes;
  }

  boolean isFaulty() {
    return now < faultyUntil;
  }

  boolean crashesNow() {
    boolean crash = isFaulty() && crashesLeft > 0 && chance(crashes);
    crashesLeft -= crash ? 1 : 0;
    return crash;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  void at(long time, Runnable action) {
    events.add(new Event(Math.max(now, time), false, scheduled++, null, action));
  }

  void alarm(long time, Object owner, Runnable action) {
    events.add(new Event(Math.max(now, time), false, scheduled++, owner, action));
  }

  /** Under a clock that stands still, an alarm would keep its dead owner on the heap for good. */
  void cancelAlarms(Object owner) {
    if (still) {
      events.removeIf(event -> owner.equals(event.owner));
    }
  }

  /** Mostly within a few milliseconds, and while there are faults now and then much later. */
  void soon(Runnable action) {
    at(still ? now : now + random.nextInt(isFaulty() && chance(0.03) ? 400 : 4), action);
  }

  /** Loses, repeats and reorders while there are faults, and otherwise keeps the order. */
  void transmit(Runnable delivery) {
    if (!isFaulty()) {
      at(still ? now : now + 1, delivery);
      return;
    }
    for (int copies = chance(loss) ? 0 : chance(0.05) ? 2 : 1; copies > 0; copies--) {
      soon(delivery);
    }
  }

  /**
   * Transmits on a lane. A subtask drops what comes before it has recovered, and only time brings
   * that again. So in a still world, lanes wait until nothing else is left to do.
   */
  void transmitOnLane(Runnable delivery) {
    if (still) {
      events.add(new Event(now, true, scheduled++, null, delivery));
    } else {
      transmit(delivery);
    }
  }

  boolean hasEventBy(long time) {
    Event next = events.peek();
    return next != null && next.time <= time;
  }

  void step() {
    Event event = events.remove();
    now = event.time;
    event.action.run();
  }
}
