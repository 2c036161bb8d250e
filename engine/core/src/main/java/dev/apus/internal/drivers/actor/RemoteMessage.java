package dev.apus.internal.drivers.actor;

import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.sharding.EntityMessage;
import java.util.Optional;
import org.apache.pekko.actor.typed.ActorRef;

/** The messages that can pass between nodes. Any of them may be lost. */
sealed interface RemoteMessage extends EntityMessage {
  record Control(ControlMessage message, ActorRef<EntityMessage> sender) implements RemoteMessage {}

  /** A lane's message, which only its subtask decodes: see {@link LaneSerializer}. */
  record Packed(byte[] bytes) implements RemoteMessage, SubtaskActor.Repeatable {}

  record Asked(RemoteQuery question, ActorRef<EntityMessage> replyTo)
      implements RemoteMessage, SubtaskActor.Repeatable {}

  /**
   * The page that answers a question, or why there is none.
   *
   * @param schema the {@link StateSchema} of the page's values, if the asker has another type
   */
  record Answered(long id, byte[] page, Optional<byte[]> schema, Optional<String> failure)
      implements RemoteMessage {}
}
