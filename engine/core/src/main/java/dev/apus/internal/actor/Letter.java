package dev.apus.internal.actor;

import dev.apus.internal.job.Absence;
import dev.apus.internal.job.Bulletin;
import dev.apus.internal.job.Order;
import dev.apus.internal.log.LogCall;
import dev.apus.internal.log.LogStanding;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.subtask.Directive;
import dev.apus.internal.subtask.Report;
import java.util.Optional;
import org.apache.pekko.actor.typed.ActorRef;

/** The messages that can pass between nodes. Any of them may be lost. */
sealed interface Letter extends EntityMessage {
  /** Keeps a coordinator running, and says what a node wants of the job. */
  record Ping(Directive.Phase wish, ActorRef<EntityMessage> replyTo) implements Letter {}

  /** A coordinator's claim is 0 until it has one, and greater than that of any before it. */
  record Announced(long claim, Bulletin bulletin) implements Letter {}

  record Ordered(Order order, ActorRef<EntityMessage> replyTo) implements Letter {}

  /** Asks a coordinator to show, by a write from now on, that this cluster still owns the job. */
  record Vouch(long token, ActorRef<EntityMessage> replyTo) implements Letter {}

  record Vouched(long token) implements Letter, SubtaskActor.Repeatable {}

  record Reported(Report report) implements Letter {}

  /** A subtask has been in one piece of work for too long. Its next report ends that. */
  record Stalled(Address subtask, String message) implements Letter {}

  /** A subtask is waiting in a call, and so sends no reports. */
  record Waiting(Address subtask, String reason) implements Letter {}

  /** A subtask has replaced its sink's writer, which had failed. */
  record Recovered(Address subtask, String reason) implements Letter {}

  record Absent(Absence absence) implements Letter {}

  /** A subtask's place has stopped, most likely since its shard is moving. */
  record Moved(Address subtask) implements Letter {}

  /** A lane's message, which only its subtask decodes: see {@link LanePacker}. */
  record Packed(byte[] bytes) implements Letter, SubtaskActor.Repeatable {}

  record Asked(Question question, ActorRef<EntityMessage> replyTo)
      implements Letter, SubtaskActor.Repeatable {}

  /** The page that answers a question, or why there is none. */
  record Answered(long id, byte[] page, Optional<String> failure) implements Letter {}

  record LogCalled(LogCall call, ActorRef<EntityMessage> replyTo) implements Letter {}

  record LogAnswered(LogStanding standing) implements Letter {}
}
