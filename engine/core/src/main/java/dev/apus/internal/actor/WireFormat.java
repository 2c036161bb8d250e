package dev.apus.internal.actor;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.commit.Versioned;
import dev.apus.internal.job.Absence;
import dev.apus.internal.job.Bulletin;
import dev.apus.internal.job.Failure;
import dev.apus.internal.job.Layout;
import dev.apus.internal.job.Manifest;
import dev.apus.internal.job.Order;
import dev.apus.internal.schema.Damage;
import dev.apus.internal.sharding.EntityMessage;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.ActorSystem;

/** Letters as bytes: the version of their format, and then one of Apus's own codecs. */
public final class WireFormat {
  /** Raised with any change to a letter or a stored format. Nodes of two versions do not mix. */
  public static final int VERSION = 2;

  private static final int MAX_TRACE_CHARS = 8192;

  private final Codec<Letter> letters;

  WireFormat(ActorSystem<?> system) {
    ActorRefResolver resolver = ActorRefResolver.get(system);
    Codec<ActorRef<EntityMessage>> refs =
        Codec.STRING.asImmutable(resolver::resolveActorRef, resolver::toSerializationFormat);
    Codec<Optional<Failure>> failures =
        Codec.optionalOf(
            Codec.ofRecord(Failure.class)
                .withField(
                    "cause", Codec.STRING.<Throwable>as(RemoteCause::new, WireFormat::traceOf)));
    Codec<Order> orders =
        Codec.ofSealed(
            Order.class,
            Codec.ofRecord(Order.Start.class)
                .withField("manifest", Codec.BYTES.as(Manifest::fromBytes, Manifest::toBytes)));
    Codec<Bulletin> bulletins =
        Codec.ofRecord(Bulletin.class)
            .withField("layout", Codec.optionalOf(Layout.CODEC))
            .withField("failure", failures);
    letters =
        Codec.ofSealed(
            Letter.class,
            Codec.ofRecord(Letter.Ping.class).withField("replyTo", refs),
            Codec.ofRecord(Letter.Announced.class).withField("bulletin", bulletins),
            Codec.ofRecord(Letter.Ordered.class)
                .withField("order", orders)
                .withField("replyTo", refs),
            Codec.ofRecord(Letter.Absent.class)
                .withField("absence", Codec.ofRecord(Absence.class).withField("failure", failures)),
            Codec.ofRecord(Letter.Vouch.class).withField("replyTo", refs),
            Codec.ofRecord(Letter.Asked.class).withField("replyTo", refs),
            Codec.ofRecord(Letter.LogCalled.class).withField("replyTo", refs));
  }

  byte[] encode(Letter letter) {
    int expectedBytes = letter instanceof Letter.Packed packed ? packed.bytes().length : 0;
    return Versioned.write(VERSION, letters, letter, expectedBytes);
  }

  Letter decode(byte[] bytes) {
    try {
      return Versioned.decode(VERSION, letters, bytes);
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
