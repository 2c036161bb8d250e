package dev.apus.internal.contracts.schema;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.internal.contracts.util.Display;

/** How decoders refuse bytes, and how that is told to users. */
public final class Damage {
  private Damage() {}

  /** The problem may quote the damaged bytes, so it is cut short. */
  public static CodecException at(Decoder in, String problem) {
    return new CodecException(Display.damageAt(in.position(), problem));
  }

  public static void expectEnd(Decoder in) {
    if (in.hasMore()) {
      throw at(in, in.remaining() + " bytes are left after the value");
    }
  }

  /** For what a record's constructor or accessor threw. */
  public static CodecException inRecord(String action, Class<?> type, Throwable cause) {
    if (cause instanceof Error error) {
      throw error;
    }
    return cause instanceof CodecException described
        ? described
        : new CodecException(
            "Cannot %s %s: %s".formatted(action, type.getSimpleName(), cause), cause);
  }

  /** Refuses a count of values that the remaining bytes cannot hold, before it sizes anything. */
  public static void expectRoom(int count, Codec<?> values, Decoder in) {
    if (count < 0 || (count > in.remaining() && !takesNoBytes(values))) {
      throw at(in, count + " records cannot fit in " + in.remaining() + " bytes");
    }
  }

  /** For a part of the journal that only the engine's own codecs read. */
  public static ApusException inJournal(String what, RuntimeException cause) {
    return new ApusException(
        "The journal is damaged: %s cannot be read (%s). Restore the state from a copy."
            .formatted(what, reasonOf(cause)),
        cause);
  }

  /** For stored values, whose codec may no longer read what it once wrote. */
  public static ApusException inValues(String what, RuntimeException cause) {
    return new ApusException(
        ("%s cannot be read (%s). If a codec has changed, make it read what the old one wrote."
                + " Otherwise the journal is damaged: restore the state from a copy.")
            .formatted(what, reasonOf(cause)),
        cause);
  }

  /** A user's codec may throw anything, and then the type is part of the reason. */
  public static String reasonOf(RuntimeException cause) {
    return cause instanceof CodecException ? String.valueOf(cause.getMessage()) : cause.toString();
  }

  /** A user's codec for a type with one value need write nothing. */
  private static boolean takesNoBytes(Codec<?> values) {
    try {
      values.decode(new Decoder(new byte[0]));
      return true;
    } catch (RuntimeException needsBytes) {
      return false;
    }
  }
}
