package dev.apus.internal.drivers.actor;

import dev.apus.ApusException;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.EntityRegion;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Extension;
import org.apache.pekko.actor.typed.ExtensionId;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityContext;
import org.jspecify.annotations.Nullable;

/**
 * Apus's place in an actor system. Cluster Sharding cannot be taken out of a system again, so it is
 * set up once, and serves whichever engine is there.
 */
final class ApusExtension implements Extension {
  private static final ExtensionId<ApusExtension> ID =
      new ExtensionId<>() {
        @Override
        public ApusExtension createExtension(ActorSystem<?> system) {
          return new ApusExtension(system);
        }
      };

  final EntityRegion entities;
  private final AtomicReference<@Nullable NodeContext> engine = new AtomicReference<>();

  private ApusExtension(ActorSystem<?> system) {
    entities = new EntityRegion(system, this::createEntity);
  }

  static ApusExtension of(ActorSystem<?> system) {
    return ID.apply(system);
  }

  void enter(NodeContext nodeContext) {
    if (!engine.compareAndSet(null, nodeContext)) {
      throw new ApusException(
          "The actor system has an engine already. Start further jobs in that one, or close it first.");
    }
  }

  void leave(NodeContext nodeContext) {
    engine.compareAndSet(nodeContext, null);
  }

  private Behavior<EntityMessage> createEntity(EntityContext<EntityMessage> context) {
    NodeContext nodeContext = engine.get();
    return nodeContext == null ? Behaviors.stopped() : nodeContext.createEntity(context);
  }
}
