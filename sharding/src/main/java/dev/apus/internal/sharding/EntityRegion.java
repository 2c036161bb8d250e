package dev.apus.internal.sharding;

import com.typesafe.config.Config;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.DispatcherSelector;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.sharding.typed.ClusterShardingSettings;
import org.apache.pekko.cluster.sharding.typed.ShardingEnvelope;
import org.apache.pekko.cluster.sharding.typed.ShardingMessageExtractor;
import org.apache.pekko.cluster.sharding.typed.javadsl.ClusterSharding;
import org.apache.pekko.cluster.sharding.typed.javadsl.Entity;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityContext;
import org.apache.pekko.cluster.sharding.typed.javadsl.EntityTypeKey;

/** The one type of sharded entity that coordinators, logs, subtasks and keys all belong to. */
public final class EntityRegion {
  private static final String DISPATCHER = "apus.entity-dispatcher";

  private final ActorRef<ShardingEnvelope<EntityMessage>> region;
  private final Membership membership;
  private final int fragmentBytes;

  /** Starts sharding on this node. */
  public EntityRegion(
      ActorSystem<?> system,
      Function<EntityContext<EntityMessage>, Behavior<EntityMessage>> create) {
    Config config = system.settings().config();
    Config sharding =
        config.getConfig("apus.sharding").withFallback(config.getConfig("pekko.cluster.sharding"));
    Optional<String> role = Optional.of(sharding.getString("role")).filter(name -> !name.isEmpty());
    // The other half is ample for Pekko's envelope and the entity's id.
    fragmentBytes = (int) (config.getBytes("pekko.remote.artery.advanced.maximum-frame-size") / 2);
    membership = new Membership(MembershipActor.memberAt(Cluster.get(system).selfUniqueAddress()));
    ((ExtendedActorSystem) system.classicSystem())
        .systemActorOf(
            Props.create(
                MembershipActor.class, () -> new MembershipActor(membership, fragmentBytes, role)),
            MembershipActor.NAME);
    Entity<EntityMessage, ShardingEnvelope<EntityMessage>> entity =
        Entity.of(EntityTypeKey.create(EntityMessage.class, "apus"), create::apply)
            .withSettings(
                ClusterShardingSettings.fromConfig(sharding)
                    .withRole(role.orElseGet(() -> roleOfAll(system))))
            .withStopMessage(EntityMessage.Stop.INSTANCE)
            .withEntityProps(DispatcherSelector.fromConfig(DISPATCHER))
            .withAllocationStrategy(new PlacementStrategy(membership))
            .withMessageExtractor(new ByShardPrefix());
    region = ClusterSharding.get(system).init(entity);
  }

  /**
   * The role that every member of the data center has. Sharding keeps one replicator for each role,
   * set up for the first entity type to start. Without a role, that of the application's types
   * could be set up for Apus's, and would not store the entities that they are to remember.
   */
  private static String roleOfAll(ActorSystem<?> system) {
    return "dc-" + Cluster.get(system).selfDataCenter();
  }

  public Membership membership() {
    return membership;
  }

  /** The most that a {@link Fragment} may hold. */
  public int fragmentBytes() {
    return fragmentBytes;
  }

  /** Starts the entity if need be. The message may be lost. Only a fragment can leave this node. */
  public void tell(EntityId id, EntityMessage message) {
    region.tell(new ShardingEnvelope<>(id.toString(), message));
  }

  /** As {@link #tell}, from an entity to others of its shard, and never on to another node. */
  public static BiConsumer<EntityId, EntityMessage> neighboursOf(ActorContext<?> entity) {
    ActorRef<Object> shard = Adapter.toTyped(Adapter.toClassic(entity).parent());
    return (id, message) -> shard.tell(new ShardingEnvelope<>(id.toString(), message));
  }

  private static final class ByShardPrefix
      extends ShardingMessageExtractor<ShardingEnvelope<EntityMessage>, EntityMessage> {
    @Override
    public String entityId(ShardingEnvelope<EntityMessage> envelope) {
      return envelope.entityId();
    }

    @Override
    public String shardId(String entityId) {
      return EntityId.shardOf(entityId);
    }

    @Override
    public EntityMessage unwrapMessage(ShardingEnvelope<EntityMessage> envelope) {
      return envelope.message();
    }
  }
}
