package dev.apus.internal.protocol.entity;

import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.sharding.EntityId;
import org.jspecify.annotations.Nullable;

/** What a subtask and the entity of one of its keys share. */
public final class KeyLink {
  /** The entity, as its subtask reaches it. */
  public interface Entity {
    /** Has it {@linkplain KeyEntityState#run run}: at once on this thread, unless it is busy. */
    void offer();

    void release(KeyLink link);

    /** Reads what a message to it passes through. See {@link Prefetch}. */
    default int prefetch() {
      return 0;
    }
  }

  /**
   * What a subtask asks of one entity at a time. All its links share this, since G1 has work to do
   * for each old object in which a reference is written.
   */
  static final class Offer {
    /** The entity makes the calls only on this thread. */
    private @Nullable Object thread;

    private Runnable calls = () -> {};
    private @Nullable Throwable thrown;

    void rethrow() {
      if (thrown instanceof Error error) {
        throw error;
      }
      if (thrown instanceof RuntimeException exception) {
        throw exception;
      }
    }
  }

  public final EntityId id;
  final Cell cell;
  private final Offer offer;

  /** Null unless an entity has the cell. */
  private volatile @Nullable Entity entity;

  /** Whether its entity has stopped without being released. */
  private volatile boolean isLost;

  private volatile boolean isReleased;

  /** Whether the entity has run since the last look for idle ones. */
  private boolean isUsed = true;

  /** Whether the calls on offer are for this entity, and have yet to be made. */
  private boolean isOffered;

  KeyLink(Cell cell, EntityId id, Offer offer) {
    this.offer = offer;
    this.cell = cell;
    this.id = id;
  }

  void beginOffer(Runnable calls, Object thread) {
    isUsed = true;
    isOffered = true;
    offer.thread = thread;
    offer.calls = calls;
  }

  /** Returns whether the entity has made the calls. */
  boolean offer() {
    Entity known = entity;
    if (known != null) {
      known.offer();
    }
    return !isOffered;
  }

  /** The entity may have the offer in its mailbox more than once, and may see it on any thread. */
  @SuppressWarnings("ReferenceEquality") // Threads have no other equality.
  void takeOffer(Object thread) {
    if (offer.thread == thread && isOffered) {
      isOffered = false;
      try {
        NoInline.run(offer.calls::run);
      } catch (RuntimeException | Error e) {
        offer.thrown = e;
      }
    }
  }

  void release() {
    isOffered = false;
    isReleased = true;
    Entity known = entity;
    if (known != null) {
      known.release(this);
    }
  }

  /** Returns false if the subtask has let go of the link meanwhile. */
  boolean attach(Entity adopter) {
    entity = adopter;
    return !isReleased;
  }

  void detach() {
    entity = null;
    isLost = true;
  }

  boolean takeIsLost() {
    if (!isLost) {
      return false;
    }
    isLost = false;
    return true;
  }

  boolean takeIsUsed() {
    boolean wasUsed = isUsed;
    isUsed = false;
    return wasUsed;
  }

  int prefetch() {
    Entity known = entity;
    return known == null ? 0 : known.prefetch();
  }
}
