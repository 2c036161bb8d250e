package dev.apus.internal.actor;

import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.state.Cell;
import dev.apus.internal.step.Boundary;
import org.apache.pekko.actor.ActorRef;
import org.jspecify.annotations.Nullable;

/** What a subtask and the entity of one of its keys share. */
final class KeyLink {
  final Cell cell;
  final EntityId id;
  final Boundary boundary;

  /** Set by the entity, for as long as it has the cell. */
  volatile @Nullable ActorRef entity;

  /** Some of the objects that a message to the entity passes through, for prefetching alone. */
  volatile Object[] parts = {};

  /** Set by an entity that stopped without being released. */
  volatile boolean lost;

  volatile boolean released;

  /** Whether the entity has run since the last look for idle ones. */
  boolean used = true;

  /** The calls on offer, which the entity makes only on this thread, and what they threw. */
  @Nullable Thread thread;

  @Nullable Runnable calls;
  @Nullable Throwable thrown;

  KeyLink(Cell cell, EntityId id, Boundary boundary) {
    this.boundary = boundary;
    this.cell = cell;
    this.id = id;
  }
}
