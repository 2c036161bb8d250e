package dev.apus.internal.drivers.actor;

import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.ownership.Peer;
import dev.apus.internal.sharding.EntityId;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.pekko.actor.Cancellable;

/** How code outside the actors talks to a coordinator or a log's server. */
public final class EntityConnection implements Peer {
  private final NodeContext nodeContext;
  private final ReplyActor replies;
  private final Peer entity;
  private Cancellable ticks = Cancellable.alreadyCancelled();
  private boolean isClosed;

  /** What takes the entity's messages must not block. */
  public EntityConnection(
      NodeContext nodeContext, EntityId id, Consumer<ControlMessage> onMessage) {
    this.nodeContext = nodeContext;
    replies =
        new ReplyActor(
            nodeContext,
            RemoteMessage.Control.class,
            control -> onMessage.accept(control.message()));
    entity = nodeContext.transport.peer(id, replies.address);
  }

  @Override
  public void tell(ControlMessage message) {
    entity.tell(message);
  }

  /** Does something now, and again after each interval until this is closed. It must not block. */
  public void repeat(Duration interval, Runnable tick) {
    synchronized (this) {
      if (isClosed) {
        return;
      }
      ticks =
          nodeContext
              .system
              .scheduler()
              .scheduleWithFixedDelay(
                  interval, interval, tick, nodeContext.system.executionContext());
    }
    tick.run();
  }

  public synchronized void close() {
    if (!isClosed) {
      isClosed = true;
      ticks.cancel();
      replies.stop();
    }
  }
}
