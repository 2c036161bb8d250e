package dev.apus.internal.actor;

import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.state.Cell;
import org.apache.pekko.actor.ActorRef;
import org.jspecify.annotations.Nullable;

/** What a subtask and the entity of one of its keys share. */
final class KeyLink {
  final Cell cell;
  final EntityId id;
  final Offer offer;

  /** Set by the entity, for as long as it has the cell. */
  volatile @Nullable ActorRef entity;

  /** Some of the objects that a message to the entity passes through, for prefetching alone. */
  volatile Object[] parts = {};

  /** Set by an entity that stopped without being released. */
  volatile boolean lost;

  volatile boolean released;

  /** Whether the entity has run since the last look for idle ones. */
  boolean used = true;

  /** Whether the calls on offer are for this entity, and have yet to be made. */
  boolean isOffered;

  /**
   * What a subtask asks of one entity at a time. All its links share this, since G1 has work to do
   * for each old object in which a reference is written.
   */
  static final class Offer {

    /** The entity makes the calls only on this thread. */
    @Nullable Thread thread;

    Runnable calls = () -> {};
    @Nullable Throwable thrown;
  }

  KeyLink(Cell cell, EntityId id, Offer offer) {
    this.offer = offer;
    this.cell = cell;
    this.id = id;
  }
}
