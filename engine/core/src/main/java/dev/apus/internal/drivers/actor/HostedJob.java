package dev.apus.internal.drivers.actor;

import dev.apus.internal.drivers.journal.LogTails;
import dev.apus.internal.protocol.ownership.LocalJob;
import dev.apus.internal.sharding.EntityMessage;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** A job's code on one node, and whatever is running it there. */
public final class HostedJob {
  public final LocalJob local;
  final LogTails tails;
  private final Runnable unregister;
  private final Set<Runnable> members = new HashSet<>();
  private final CompletableFuture<Void> allLeft = new CompletableFuture<>();
  private boolean closed;

  HostedJob(LocalJob local, LogTails tails, Runnable unregister) {
    this.tails = tails;
    this.local = local;
    this.unregister = unregister;
  }

  /** Stops the job's actors and threads, and completes when they have ended. */
  public CompletableFuture<Void> close() {
    List<Runnable> stops;
    synchronized (this) {
      closed = true;
      stops = List.copyOf(members);
    }
    stops.forEach(Runnable::run);
    leave(() -> {});
    return allLeft;
  }

  /** Whether nothing of the job is running on this node. */
  public synchronized boolean isVacant() {
    return members.isEmpty();
  }

  /** Returns false if it is too late. Whoever joins must {@link #leave} with the same object. */
  synchronized boolean join(Runnable stop) {
    return !closed && members.add(stop);
  }

  synchronized void leave(Runnable stop) {
    members.remove(stop);
    if (closed && members.isEmpty() && !allLeft.isDone()) {
      unregister.run();
      allLeft.complete(null);
    }
  }

  /** Makes an entity a member for as long as it lives. It calls what it is given when it stops. */
  Behavior<EntityMessage> track(Function<Runnable, Behavior<EntityMessage>> entity) {
    return Behaviors.setup(
        context -> {
          ActorRef<EntityMessage> self = context.getSelf();
          Runnable stop = () -> self.tell(EntityMessage.Stop.INSTANCE);
          return join(stop) ? entity.apply(() -> leave(stop)) : Behaviors.stopped();
        });
  }
}
