package dev.apus.sharding;

import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.cluster.sharding.typed.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityContext;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;

/** The one type of sharded entity that coordinators, subtasks and keys all belong to. */
public final class Entities<M> {
  private static final String DISPATCHER = "apus.entity-dispatcher";

  private final ActorRef<ShardingEnvelope<M>> region;

  /**
   * Starts sharding on this node.
   *
   * @param stop what an entity is told when it has to give up its place
   */
  public Entities(
      ActorSystem<?> system,
      Class<M> messages,
      M stop,
      Function<EntityContext<M>, Behavior<M>> create) {
    Entity<M, ShardingEnvelope<M>> entity =
        Entity.of(EntityTypeKey.create(messages, "apus"), create::apply)
            .withSettings(
                ClusterShardingSettings.fromConfig(
                    system
                        .settings()
                        .config()
                        .getConfig("apus.sharding")
                        .withFallback(
                            system.settings().config().getConfig("pekko.cluster.sharding"))))
            .withStopMessage(stop)
            .withEntityProps(DispatcherSelector.fromConfig(DISPATCHER))
            .withMessageExtractor(new ByShardPrefix<>());
    region = ClusterSharding.get(system).init(entity);
  }

  /** Starts the entity if need be. The message may be lost. */
  public void tell(EntityId id, M message) {
    region.tell(new ShardingEnvelope<>(id.toString(), message));
  }

  private static final class ByShardPrefix<M>
      extends ShardingMessageExtractor<ShardingEnvelope<M>, M> {
    @Override
    public String entityId(ShardingEnvelope<M> envelope) {
      return envelope.entityId();
    }

    @Override
    public String shardId(String entityId) {
      return entityId.substring(0, entityId.indexOf('/'));
    }

    @Override
    public M unwrapMessage(ShardingEnvelope<M> envelope) {
      return envelope.message();
    }
  }
}
