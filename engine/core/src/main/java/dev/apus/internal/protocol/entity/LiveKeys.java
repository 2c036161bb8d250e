package dev.apus.internal.protocol.entity;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.execution.step.KeyEntities;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The entities of one subtask's keys, within the node's limit. Used on the subtask's thread. */
public final class LiveKeys implements KeyEntities {
  /** The subtask's shard. */
  public interface EntityHost {
    /** Starts the key's entity if need be, and has it {@linkplain KeyEntityState#adopt adopt}. */
    void send(KeyLink link);

    /**
     * Waits a little for an entity.
     *
     * @param pauses how often this has been called for the same run
     * @return false if the entity is to be given up, which changes none of its key's results
     */
    boolean pause(int pauses);

    /** The calling thread. */
    Object thread();
  }

  private final Address owner;
  private final EntityHost shard;
  private final AtomicInteger liveOnNode;
  private final int limit;
  private final Set<KeyLink> links = new LinkedHashSet<>();
  private final KeyLink.Offer offer = new KeyLink.Offer();
  private final Prefetch prefetch = new Prefetch();

  public LiveKeys(Address owner, EntityHost shard, AtomicInteger liveOnNode, int limit) {
    this.owner = owner;
    this.shard = shard;
    this.liveOnNode = liveOnNode;
    this.limit = limit;
  }

  @Override
  public boolean hasRoom() {
    return liveOnNode.get() < limit;
  }

  @Override
  public void activate(Cell cell) {
    if (liveOnNode.getAndUpdate(live -> live < limit ? live + 1 : live) < limit) {
      KeyLink link = new KeyLink(cell, EntityId.ofKey(owner, cell.key()), offer);
      cell.setEntity(link);
      links.add(link);
      shard.send(link);
    }
  }

  @Override
  public void prefetch(Cell[] cells) {
    int sum = 0;
    for (Cell cell : cells) {
      sum += cell.entity() instanceof KeyLink link ? link.prefetch() : 0;
    }
    prefetch.keep(sum);
  }

  @Override
  public void run(Cell cell, Runnable calls) {
    KeyLink link = (KeyLink) requireNonNull(cell.entity());
    link.beginOffer(calls, shard.thread());
    if (!link.offer() && !keepOffering(link)) {
      passivate(cell);
      calls.run();
    }
    offer.rethrow();
  }

  @Override
  public void passivate(Cell cell) {
    KeyLink link = (KeyLink) requireNonNull(cell.entity());
    cell.setEntity(null);
    links.remove(link);
    liveOnNode.decrementAndGet();
    link.release();
  }

  @Override
  public void passivateIdle(Consumer<Cell> afterEach) {
    for (KeyLink link : List.copyOf(links)) {
      if (!link.takeIsUsed()) {
        passivate(link.cell);
        afterEach.accept(link.cell);
      }
    }
  }

  @Override
  public int live() {
    return links.size();
  }

  public void passivateAll() {
    List.copyOf(links).forEach(link -> passivate(link.cell));
  }

  /** The entity is starting, is busy with a message of its shard's, or was stopped. */
  private boolean keepOffering(KeyLink link) {
    for (int pauses = 0; ; pauses++) {
      if (link.takeIsLost()) {
        shard.send(link);
      }
      if (!shard.pause(pauses)) {
        return false;
      }
      if (link.offer()) {
        return true;
      }
    }
  }
}
