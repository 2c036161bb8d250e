package dev.apus.internal.simulation;

import java.util.ArrayList;
import java.util.List;

/** Nodes that were frozen and written off, until they wake at a time when they can do most harm. */
final class FrozenNodes {
  private static final long LONGEST_MILLIS = 60_000;

  private final World world;
  private final List<Runnable> wakers = new ArrayList<>();

  FrozenNodes(World world) {
    this.world = world;
  }

  void add(Runnable wake) {
    wakers.add(wake);
    world.at(
        world.now() + LONGEST_MILLIS,
        () -> {
          if (wakers.remove(wake)) {
            wake.run();
          }
        });
  }

  /** For when the job has finished or been started again. Returns whether there were any. */
  boolean wakeAll() {
    boolean hasAny = !wakers.isEmpty();
    wakers.forEach(wake -> world.at(world.now() + world.random.nextInt(200), wake));
    wakers.clear();
    return hasAny;
  }
}
