package dev.apus.internal.simulation;

import dev.apus.internal.protocol.entity.KeyEntityState;
import dev.apus.internal.protocol.entity.KeyLink;
import dev.apus.internal.protocol.entity.LiveKeys;
import dev.apus.internal.sharding.EntityId;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * The key entities of one shard. As with actors, an entity may be slow to start, be busy when it is
 * offered a run, take an offer later on another thread, and stop unasked.
 */
final class KeyShard {
  private static final Object OTHER_THREAD = new Object();
  private static final int MOST_PAUSES = 20;

  private final World world;
  private final Map<EntityId, Entity> entities = new HashMap<>();

  /** What is on its way from subtasks to the shard, and through it. */
  private final Queue<Runnable> mailbox = new ArrayDeque<>();

  private boolean isOffItsThread;

  KeyShard(World world) {
    this.world = world;
  }

  /** The shard as one incarnation sees it, which stands for its own thread. */
  LiveKeys.EntityHost forIncarnation() {
    return new LiveKeys.EntityHost() {
      @Override
      public void send(KeyLink link) {
        post(() -> entities.computeIfAbsent(link.id, Entity::new).adopt(link, this));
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

  /** Whether an entity is running on a thread that is not its subtask's. */
  boolean isOffItsThread() {
    return isOffItsThread;
  }

  private void post(Runnable delivery) {
    if (mailbox.isEmpty()) {
      world.at(world.isStill() ? world.now() : world.now() + 1, this::deliverAll);
    }
    mailbox.add(delivery);
  }

  private void deliverAll() {
    while (!mailbox.isEmpty()) {
      mailbox.remove().run();
    }
  }

  private final class Entity {
    private final EntityId id;
    private final KeyEntityState state = new KeyEntityState();
    private int offers;
    private boolean isStopped;

    Entity(EntityId id) {
      this.id = id;
    }

    void adopt(KeyLink link, Object thread) {
      KeyLink.Entity self =
          new KeyLink.Entity() {
            @Override
            public void offer() {
              takeOffer(thread);
            }

            @Override
            public void release(KeyLink released) {
              post(() -> stopIf(state.release(released)));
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
