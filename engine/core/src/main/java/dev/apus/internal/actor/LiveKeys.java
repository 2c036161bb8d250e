package dev.apus.internal.actor;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityId;
import dev.apus.internal.sharding.InlineExecutor;
import dev.apus.internal.state.Boundary;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Prefetch;
import dev.apus.internal.step.KeyEntities;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;

/** The entities of one subtask's keys, within the node's limit. Used on the subtask's thread. */
final class LiveKeys implements KeyEntities {
  private static final long RETRY_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

  /** An entity that cannot be reached for this long is given up; its key's results are the same. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final Hosting hosting;
  private final Address owner;
  private final SubtaskEntity.Place place;
  private final int limit;
  private final Set<KeyLink> links = new LinkedHashSet<>();
  private final KeyLink.Offer current = new KeyLink.Offer();
  private final Prefetch prefetch = new Prefetch();

  LiveKeys(Hosting hosting, Address owner, SubtaskEntity.Place place) {
    this.place = place;
    this.hosting = hosting;
    this.owner = owner;
    limit = hosting.settings.liveKeys();
  }

  @Override
  public boolean hasRoom() {
    return hosting.liveKeys.get() < limit;
  }

  @Override
  public void summon(Cell cell) {
    int live = hosting.liveKeys.get();
    while (live < limit && !hosting.liveKeys.compareAndSet(live, live + 1)) {
      live = hosting.liveKeys.get();
    }
    if (live < limit) {
      KeyLink link = new KeyLink(cell, EntityId.ofKey(owner, cell.key()), current);
      cell.setEntity(link);
      links.add(link);
      place.neighbours().accept(link.id, new KeyEntity.Adopt(link));
    }
  }

  @Override
  public void prefetch(Cell[] cells) {
    int sum = 0;
    for (Cell cell : cells) {
      if (cell.entity() instanceof KeyLink link) {
        for (Object part : link.parts) {
          sum += Prefetch.header(part);
        }
      }
    }
    prefetch.keep(sum);
  }

  @Override
  public void run(Cell cell, Runnable calls) {
    KeyLink link = (KeyLink) requireNonNull(cell.entity());
    link.used = true;
    link.isOffered = true;
    current.thread = Thread.currentThread();
    current.calls = calls;
    if (!offer(link) && !keepOffering(link)) {
      link.isOffered = false;
      passivate(cell);
      calls.run();
    }
    if (current.thrown instanceof Error error) {
      throw error;
    }
    if (current.thrown instanceof RuntimeException exception) {
      throw exception;
    }
  }

  @Override
  public void passivate(Cell cell) {
    KeyLink link = (KeyLink) requireNonNull(cell.entity());
    cell.setEntity(null);
    links.remove(link);
    hosting.liveKeys.decrementAndGet();
    link.released = true;
    ActorRef entity = link.entity;
    if (entity != null) {
      entity.tell(new KeyEntity.Release(link), ActorRef.noSender());
    }
  }

  @Override
  public void passivateIdle(Consumer<Cell> afterEach) {
    for (KeyLink link : List.copyOf(links)) {
      if (!link.used) {
        passivate(link.cell);
        afterEach.accept(link.cell);
      }
      link.used = false;
    }
  }

  @Override
  public int live() {
    return links.size();
  }

  void passivateAll() {
    List.copyOf(links).forEach(link -> passivate(link.cell));
  }

  private static boolean offer(KeyLink link) {
    ActorRef entity = link.entity;
    if (entity != null) {
      Boundary.run(() -> InlineExecutor.tellInline(entity, KeyEntity.Run.INSTANCE));
    }
    return !link.isOffered;
  }

  /** The entity is starting, is busy with a message of its shard's, or was stopped. */
  private boolean keepOffering(KeyLink link) {
    long start = System.nanoTime();
    for (long pause = RETRY_NANOS;
        System.nanoTime() - start < PATIENCE_NANOS;
        pause += RETRY_NANOS) {
      if (place.isStopping().getAsBoolean()) {
        return false;
      }
      if (link.lost) {
        link.lost = false;
        place.neighbours().accept(link.id, new KeyEntity.Adopt(link));
      }
      LockSupport.parkNanos(pause);
      if (offer(link)) {
        return true;
      }
    }
    return false;
  }
}
