package dev.apus.internal.execution.state;

import dev.apus.codec.CodecException;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.contracts.layout.Templates;
import dev.apus.internal.contracts.layout.WordEncoder;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One state's place in the cells of one subtask. */
public final class StateSlot {

  private static final int ENTRY_OVERHEAD_BYTES = 40;
  private static final int ENTRY_FRAMING_BYTES = 8;
  private static final int ARRAY_BYTES = 24;

  public final StateDescriptor descriptor;
  public final int index;
  public final boolean keyed;
  public final StateKind.Structure shape;

  /** Null unless this is one value that lies in its cell's row, from the word at the offset. */
  public final @Nullable FlatLayout layout;

  private final @Nullable WordEncoder wordEncoder;
  final int offset;

  public final EntryFormat format;

  /** Null unless this is a timeline whose values are flat. */
  final @Nullable FlatLayout entryLayout;

  /** Stands for it in a digest, since states may be registered in another order next time. */
  final int nameHash;

  /**
   * For the {@link UndoBuffer}: the last call that replaced an object here, and what was there
   * before.
   */
  private long replacedIn;

  private @Nullable Object replaced;

  /** Null unless it is flat and has a handle. */
  private @Nullable PendingWrite pending;

  /** For the digest of writes: the last call that wrote an object here, and what that added. */
  private long notedIn;

  private long noted;

  private long entryBytes = -1;

  StateSlot(StateDescriptor descriptor, int index, int wordsBefore) {
    this.descriptor = descriptor;
    this.index = index;
    nameHash = descriptor.name().hashCode();
    this.keyed = descriptor.kind().isKeyed();
    this.shape = descriptor.kind().shape();
    boolean mayBeFlat =
        keyed && shape == StateKind.Structure.VALUE && descriptor.timeToLive() == null;
    layout = mayBeFlat ? FlatLayout.of(descriptor.codec()) : null;
    wordEncoder = layout == null ? null : WordEncoder.of(descriptor.codec());
    entryLayout = shape == StateKind.Structure.TIMELINE ? FlatLayout.of(descriptor.codec()) : null;
    offset = Cell.HEADER_WORDS + wordsBefore;
    format = new EntryFormat(descriptor, layout != null || entryLayout != null);
    if (layout != null) {
      observe((long) layout.words * Long.BYTES);
    }
  }

  /** How much of a cell's row it takes. */
  public int words() {
    return layout == null ? 0 : layout.words;
  }

  /**
   * What a cell holds here, as a call on it sees that: null, a value, or a {@link
   * CollectionContent}.
   */
  public @Nullable Object contentOf(Cell cell) {
    if (layout == null) {
      return cell.content(index);
    }
    if (pending != null && pending.isPending) {
      return pending.hasValue ? layout.unpack(pending.written, 0) : null;
    }
    return cell.hasValues(1L << index) ? layout.unpack(cell.words, cell.at + offset) : null;
  }

  /** The value that a cell holds in a slot of one value, whether or not it has expired. */
  public Optional<Object> valueOf(Cell cell) {
    return Optional.ofNullable(contentOf(cell))
        .map(entry -> layout == null ? format.valueOf(entry) : entry);
  }

  /**
   * Encodes a cell's value straight from its row. Returns false, and writes nothing, if there is
   * none or that cannot be done.
   */
  public boolean encodeFromRow(Cell cell, Encoder out) {
    if (wordEncoder == null
        || (pending != null && pending.isPending)
        || !cell.hasValues(1L << index)) {
      return false;
    }
    wordEncoder.encode(cell.words, cell.at + offset, out);
    return true;
  }

  /** Gives a cell a value that was stored. */
  public void restore(Cell cell, Object value) {
    if (layout == null) {
      cell.setContent(index, value);
    } else if (layout.pack(value, cell.words, cell.at + offset)) {
      cell.setHasValues(1L << index, true);
    } else {
      throw new CodecException("its value holds a null");
    }
  }

  public void clear(Cell cell) {
    if (layout == null) {
      cell.setContent(index, null);
    } else {
      cell.setHasValues(1L << index, false);
    }
  }

  PendingWrite flatHandle(StateAccess access) {
    if (pending == null) {
      pending =
          (PendingWrite) Templates.specialise(FlatHandle.class, layout, Object.class, access, this);
    }
    return pending;
  }

  /** Notes what a call's write adds to the digest, and returns what its earlier one had added. */
  long replaceTerm(long call, long term) {
    long earlier = notedIn == call ? noted : 0;
    notedIn = call;
    noted = term;
    return earlier;
  }

  /** Keeps the value that a cell had before a call, unless that is kept already. */
  void saveValue(long call, Cell cell) {
    if (replacedIn != call) {
      replacedIn = call;
      replaced = cell.content(index);
    }
  }

  boolean hasSavedValue(long call) {
    return replacedIn == call;
  }

  void restoreSavedValue(Cell cell) {
    cell.setContent(index, replaced);
  }

  NullPointerException refusedNull() {
    return new NullPointerException(
        "State '" + descriptor.name() + "' was given null. Store a value, or clear the state.");
  }

  /** For a value that could not be packed. Its codec can say why. */
  CodecException unencodable(Object value) {
    try {
      descriptor.codec().toBytes(value);
      return new CodecException(refusal() + ".");
    } catch (CodecException e) {
      return unencodable(e);
    }
  }

  CodecException unencodable(RuntimeException cause) {
    return new CodecException(refusal() + ": " + cause.getMessage(), cause);
  }

  private String refusal() {
    return "State '" + descriptor.name() + "' cannot hold the value that it was given";
  }

  /** Takes one entry's encoded size into the running average. */
  public void observe(long encodedBytes) {
    entryBytes = entryBytes < 0 ? encodedBytes : (7 * entryBytes + encodedBytes) / 8;
  }

  /** About how many bytes some entries take in a ledger. */
  long encodedBytes(int entries) {
    return entries * (Math.max(0, entryBytes) + ENTRY_FRAMING_BYTES);
  }

  /** About how much heap this slot's content takes. */
  public long weigh(Object content) {
    if (format.keepsBytes && content instanceof byte[] bytes) {
      return (long) ARRAY_BYTES + bytes.length;
    }
    long entryWeight = ENTRY_OVERHEAD_BYTES + entryBytes * 3 / 2;
    return shape == StateKind.Structure.VALUE
        ? entryWeight
        : ((CollectionContent) content).weigh(entryWeight);
  }
}
