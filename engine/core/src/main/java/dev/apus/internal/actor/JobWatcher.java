package dev.apus.internal.actor;

import dev.apus.internal.job.Bulletin;
import dev.apus.internal.subtask.Directive;
import dev.apus.sharding.EntityId;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.pekko.actor.Cancellable;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** A node's line to the coordinator of a job: it repeats the node's wish, and takes bulletins. */
public final class JobWatcher {
  private static final Duration PING_INTERVAL = Duration.ofMillis(250);
  private static final AtomicLong NAMES = new AtomicLong();

  private final Hosting hosting;
  private final EntityId coordinator;
  private final ActorRef<Object> listener;
  private final Cancellable pings;
  private volatile Directive.Phase wish = Directive.Phase.RUN;

  public JobWatcher(
      ActorSystem<?> system, Hosting hosting, String job, Consumer<Bulletin> onBulletin) {
    this.hosting = hosting;
    coordinator = EntityId.ofCoordinator(job);
    Behavior<Object> listening =
        Behaviors.receiveMessage(
            message -> {
              if (message instanceof Bulletin bulletin) {
                onBulletin.accept(bulletin);
                return Behaviors.same();
              }
              return Behaviors.stopped();
            });
    listener =
        system.systemActorOf(listening, "apus-job-" + NAMES.incrementAndGet(), Props.empty());
    pings =
        system
            .scheduler()
            .scheduleWithFixedDelay(
                Duration.ZERO, PING_INTERVAL, this::ping, system.executionContext());
  }

  /** A wish only gives way to a later phase. */
  public synchronized void wish(Directive.Phase phase) {
    if (phase.compareTo(wish) > 0) {
      wish = phase;
      ping();
    }
  }

  public void stop() {
    pings.cancel();
    listener.tell(EntityMessage.Stop.INSTANCE);
  }

  private void ping() {
    hosting.tell(coordinator, new CoordinatorEntity.Ping(wish, listener.narrow()));
  }
}
