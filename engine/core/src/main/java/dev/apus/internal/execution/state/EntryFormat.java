package dev.apus.internal.execution.state;

import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.schema.ValueLimit;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;

/**
 * How one state's entries are kept in memory, and written to a ledger. Those of keyed state that
 * are made of text and flat parts are kept as their codec's bytes. Any other codec may take a long
 * time to decode a value that a call only glances at, and so may a large value. Those stay objects.
 */
public final class EntryFormat {
  private static final int MAX_KEPT_BYTES = 256;

  private final Codec<Object> codec;
  private final boolean isStamped;
  final boolean keepsBytes;
  private Encoder scratch = new Encoder();

  EntryFormat(StateDescriptor descriptor, boolean isFlat) {
    codec = descriptor.codec();
    isStamped = descriptor.timeToLive() != null;
    keepsBytes =
        !isFlat
            && descriptor.kind().isKeyed()
            && descriptor.kind().shape() != StateKind.Structure.LIST
            && FlatLayout.isFlatOrText(codec);
  }

  /** Appends an entry as a ledger has it. */
  public void write(Object entry, Encoder out) {
    if (entry instanceof Timestamped stamped) {
      out.writeLong(stamped.time());
    }
    Object kept = unstamped(entry);
    if (keepsBytes && kept instanceof byte[] bytes) {
      out.writeRaw(bytes, 0, bytes.length);
    } else {
      encode(kept, out);
    }
  }

  /** Reads what {@link #write} wrote, if it is not kept as bytes. */
  Object read(Decoder in) {
    return isStamped ? new Timestamped(in.readLong(), codec.decode(in)) : codec.decode(in);
  }

  /** The entry for a value, with or without its time, that was read from a ledger. */
  public Object entryOf(Object read) {
    if (!keepsBytes) {
      return read;
    }
    scratch.reset();
    encode(unstamped(read), scratch);
    Object kept = kept(unstamped(read), scratch);
    // The room of a large value is not held on to.
    scratch = scratch.size() > MAX_KEPT_BYTES ? new Encoder() : scratch;
    return read instanceof Timestamped stamped ? new Timestamped(stamped.time(), kept) : kept;
  }

  /** What to keep of a value, given its bytes. */
  Object kept(Object value, Encoder encoded) {
    return keepsBytes && encoded.size() <= MAX_KEPT_BYTES ? encoded.toByteArray() : value;
  }

  /** An entry's value, which is the stored object itself unless that is kept as bytes. */
  Object valueOf(Object entry) {
    Object kept = unstamped(entry);
    return keepsBytes && kept instanceof byte[] bytes ? codec.decode(new Decoder(bytes)) : kept;
  }

  void encode(Object value, Encoder out) {
    int start = out.size();
    codec.encode(value, out);
    ValueLimit.check(out.size() - start);
  }

  private Object unstamped(Object entry) {
    return isStamped ? ((Timestamped) entry).value() : entry;
  }
}
