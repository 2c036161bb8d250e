package dev.apus.internal.drivers.actor;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.execution.commit.Versioned;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.protocol.coordinator.JobUpdate;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.coordinator.SubtaskDown;
import dev.apus.internal.protocol.manifest.JobLayout;
import dev.apus.internal.protocol.manifest.Manifest;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.sharding.EntityMessage;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;

/** Remote messages as bytes: the version of their format, and then one of Apus's own codecs. */
public final class WireFormat {
  /**
   * Raised with any change to a remote message or a stored format. Nodes of two versions do not
   * mix.
   */
  public static final int VERSION = 4;

  private static final int MAX_TRACE_CHARS = 8192;

  private final Codec<RemoteMessage> messages;

  WireFormat(ActorSystem<?> system) {
    ActorRefResolver resolver = ActorRefResolver.get(system);
    Codec<ActorRef<EntityMessage>> refs =
        Codec.STRING.asImmutable(resolver::resolveActorRef, resolver::toSerializationFormat);
    Codec<FailureReport> failure =
        Codec.ofRecord(FailureReport.class)
            .withField("cause", Codec.STRING.<Throwable>as(RemoteCause::new, WireFormat::traceOf));
    Codec<Optional<FailureReport>> failures = Codec.optionalOf(failure);
    Codec<SubtaskCommand> commands =
        Codec.ofSealed(
            SubtaskCommand.class,
            Codec.ofRecord(SubtaskCommand.Start.class)
                .withField("manifest", Codec.BYTES.as(Manifest::fromBytes, Manifest::toBytes)));
    Codec<JobUpdate> updates =
        Codec.ofRecord(JobUpdate.class)
            .withField("layout", Codec.optionalOf(JobLayout.CODEC))
            .withField("failure", failures);
    Codec<ControlMessage> controls =
        Codec.ofSealed(
            ControlMessage.class,
            Codec.ofRecord(ControlMessage.Update.class).withField("update", updates),
            Codec.ofRecord(ControlMessage.ToSubtask.class).withField("command", commands),
            Codec.ofRecord(ControlMessage.Down.class)
                .withField(
                    "down", Codec.ofRecord(SubtaskDown.class).withField("failure", failures)),
            Codec.ofRecord(ControlMessage.LogFailed.class).withField("failure", failure));
    messages =
        Codec.ofSealed(
            RemoteMessage.class,
            Codec.ofRecord(RemoteMessage.Control.class)
                .withField("message", controls)
                .withField("sender", refs),
            Codec.ofRecord(RemoteMessage.Asked.class).withField("replyTo", refs));
  }

  byte[] encode(RemoteMessage message) {
    int expectedBytes = message instanceof RemoteMessage.Packed packed ? packed.bytes().length : 0;
    return Versioned.write(VERSION, messages, message, expectedBytes);
  }

  RemoteMessage decode(byte[] bytes) {
    try {
      return Versioned.decode(VERSION, messages, bytes);
    } catch (CodecException e) {
      throw unreadable(e);
    }
  }

  static ApusException unreadable(RuntimeException cause) {
    return new ApusException(
        "A message from another node cannot be read (%s). Check that all nodes run one build, and the network between them."
            .formatted(Damage.reasonOf(cause)),
        cause);
  }

  private static String traceOf(Throwable cause) {
    if (cause instanceof RemoteCause) {
      return String.valueOf(cause.getMessage());
    }
    StringWriter trace = new StringWriter();
    cause.printStackTrace(new PrintWriter(trace));
    return trace.toString().substring(0, Math.min(trace.getBuffer().length(), MAX_TRACE_CHARS));
  }

  /** An exception of another node, of which only the text has come. */
  private static final class RemoteCause extends RuntimeException {
    private static final long serialVersionUID = 1L;

    RemoteCause(String trace) {
      super(trace, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    }
  }
}
