package dev.apus.internal.drivers.actor;

import dev.apus.internal.sharding.EntityMessage;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.Behaviors;

/**
 * An address at which code outside the actors gets remote messages. What takes them must not block.
 */
final class ReplyActor {
  private static final AtomicLong NAMES = new AtomicLong();

  final ActorRef<EntityMessage> address;

  <L extends RemoteMessage> ReplyActor(
      NodeContext nodeContext, Class<L> type, Consumer<L> onMessage) {
    Behavior<EntityMessage> listening =
        Behaviors.receive(EntityMessage.class)
            .onMessage(
                type,
                message -> {
                  onMessage.accept(message);
                  return Behaviors.same();
                })
            .onMessage(EntityMessage.Stop.class, stop -> Behaviors.stopped())
            .build();
    address =
        nodeContext.system.systemActorOf(
            nodeContext.transport.receiving(listening),
            "apus-listener-" + NAMES.incrementAndGet(),
            Props.empty());
  }

  void stop() {
    address.tell(EntityMessage.Stop.INSTANCE);
  }
}
