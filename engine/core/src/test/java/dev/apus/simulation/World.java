package dev.apus.simulation;

import dev.apus.sharding.Keys;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;

/** Time, chance and the network of one simulation. All that happens is an event here. */
final class World {
  private record Event(long time, long order, Runnable action) {}

  final Random random;
  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final double loss;
  private final double crashes;
  private long now = 1_700_000_000_000L;
  private long scheduled;

  /** How many more faults of the kinds that stop something there may be. */
  private int crashesLeft;

  private long faultyUntil;

  World(long seed) {
    random = new Random(Keys.hash(seed));
    loss = pick(0.0, 0.05, 0.3);
    crashes = pick(0.002, 0.01, 0.03);
  }

  long now() {
    return now;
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
    events.add(new Event(Math.max(now, time), scheduled++, action));
  }

  /** Mostly within a few milliseconds, and while there are faults now and then much later. */
  void soon(Runnable action) {
    at(now + random.nextInt(isFaulty() && chance(0.03) ? 400 : 4), action);
  }

  /** Loses, repeats and reorders while there are faults, and otherwise keeps the order. */
  void transmit(Runnable delivery) {
    if (!isFaulty()) {
      at(now + 1, delivery);
      return;
    }
    for (int copies = chance(loss) ? 0 : chance(0.05) ? 2 : 1; copies > 0; copies--) {
      soon(delivery);
    }
  }

  void step() {
    Event event = events.remove();
    now = event.time;
    event.action.run();
  }
}
