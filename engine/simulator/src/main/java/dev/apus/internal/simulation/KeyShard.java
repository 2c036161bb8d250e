package dev.apus.internal.simulation;

import dev.apus.internal.protocol.entity.KeyEntityState;
import dev.apus.internal.protocol.entity.KeyLink;
import dev.apus.internal.protocol.entity.LiveKeys;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The key entities of one shard. As with actors, an entity may be slow to start, be busy when it is
 * offered a run, take an offer later on another thread, hear late of its release, and stop unasked.
 * An entity that is lost or leaked changes no result, so the shard checks for both itself.
 */
final class KeyShard {
  private static final Object OTHER_THREAD = new Object();
  private static final int MOST_PAUSES = 20;

  private final World world;
  private final Map<EntityId, SimulatedEntity> entities = new HashMap<>();

  /** What is on its way from subtasks to the shard, and through it. */
  private final Queue<Runnable> mailbox = new ArrayDeque<>();

  /** For each incarnation, how many entities it holds to be its own. */
  private final List<AtomicInteger> liveCounts = new ArrayList<>();

  private int lateReleases;
  private boolean isOffItsThread;

  KeyShard(World world) {
    this.world = world;
  }

  /** The entities of a new incarnation. */
  LiveKeys forIncarnation(Address owner, int limit) {
    AtomicInteger live = new AtomicInteger();
    liveCounts.add(live);
    return new LiveKeys(owner, newHost(), live, limit);
  }

  /** Whether an entity is running on a thread that is not its subtask's. */
  boolean isOffItsThread() {
    return isOffItsThread;
  }

  /** The shard as one incarnation sees it, which stands for its own thread. */
  private LiveKeys.EntityHost newHost() {
    return new LiveKeys.EntityHost() {
      @Override
      public void send(KeyLink link) {
        post(() -> entities.computeIfAbsent(link.id, SimulatedEntity::new).adopt(link, this));
      }

      @Override
      public boolean pause(int pauses) {
        if (!world.isFaulty() || world.chance(0.7)) {
          deliverAll();
        }
        return pauses < MOST_PAUSES && !(world.isFaulty() && world.chance(0.02));
      }

      @Override
      public Object thread() {
        return this;
      }
    };
  }

  private void post(Runnable delivery) {
    if (mailbox.isEmpty()) {
      world.at(world.isStill() ? world.now() : world.now() + 1, this::deliverAndCount);
    }
    mailbox.add(delivery);
  }

  /** A release goes straight to its entity, so what goes through the shard may overtake it. */
  private void postRelease(Runnable delivery) {
    if (!world.isFaulty() || world.chance(0.7)) {
      post(delivery);
      return;
    }
    lateReleases++;
    world.at(
        world.now() + world.pick(1, 10, 100),
        () -> {
          lateReleases--;
          post(delivery);
        });
  }

  private void deliverAndCount() {
    deliverAll();
    if (lateReleases == 0
        && entities.size() > liveCounts.stream().mapToInt(AtomicInteger::get).sum()) {
      throw new AssertionError("An entity lives on after its release: " + entities.keySet());
    }
  }

  private void deliverAll() {
    while (!mailbox.isEmpty()) {
      mailbox.remove().run();
    }
  }

  private final class SimulatedEntity {
    private final EntityId id;
    private final KeyEntityState state = new KeyEntityState();
    private @Nullable KeyLink adopted;
    private int offers;
    private boolean isStopped;

    SimulatedEntity(EntityId id) {
      this.id = id;
    }

    void adopt(KeyLink link, Object thread) {
      adopted = link;
      KeyLink.Entity self =
          new KeyLink.Entity() {
            @Override
            public void offer() {
              if (isStopped && link.equals(adopted)) {
                throw new AssertionError(id + " has stopped, and its subtask was not told");
              }
              takeOffer(thread);
            }

            @Override
            public void release(KeyLink released) {
              postRelease(() -> stopIf(state.release(released)));
            }
          };
      stopIf(state.adopt(link, self));
    }

    private void takeOffer(Object thread) {
      offers++;
      stopIf(world.isFaulty() && world.chance(0.02));
      if (world.isFaulty() && world.chance(0.2)) {
        post(() -> runOn(OTHER_THREAD));
      } else {
        runOn(thread);
      }
    }

    private void runOn(Object thread) {
      for (; offers > 0 && !isStopped; offers--) {
        isOffItsThread = thread.equals(OTHER_THREAD);
        state.run(thread);
        isOffItsThread = false;
      }
    }

    private void stopIf(boolean stops) {
      if (stops && !isStopped) {
        isStopped = true;
        entities.remove(id);
        state.stopped();
      }
    }
  }
}
