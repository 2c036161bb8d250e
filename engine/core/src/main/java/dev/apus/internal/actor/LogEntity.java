package dev.apus.internal.actor;

import dev.apus.internal.log.LogHost;
import dev.apus.sharding.EntityMessage;
import java.util.function.Function;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/** The actor of a {@link LogHost}. It stops when that does, and the next call starts another. */
final class LogEntity {
  private LogEntity() {}

  static Function<Runnable, Behavior<EntityMessage>> create(
      Hosting hosting, HostedJob job, String name) {
    return onStop ->
        Behaviors.setup(
            context -> {
              ActorRef<EntityMessage> self = context.getSelf();
              LogHost host = job.logs.host(name, () -> self.tell(EntityMessage.Stop.INSTANCE));
              return Behaviors.receive(EntityMessage.class)
                  .onMessage(
                      Letter.LogCalled.class,
                      called -> {
                        ActorRef<EntityMessage> caller = called.replyTo();
                        host.take(
                            called.call(),
                            standing -> hosting.post.tell(caller, new Letter.LogAnswered(standing)),
                            hosting.clock.now());
                        return Behaviors.same();
                      })
                  .onMessage(EntityMessage.Stop.class, stop -> Behaviors.stopped())
                  .onSignal(
                      PostStop.class,
                      signal -> {
                        host.stop(onStop);
                        return Behaviors.same();
                      })
                  .build();
            });
  }
}
