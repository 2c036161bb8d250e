package dev.apus.internal.state;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.schema.Digester;
import dev.apus.internal.schema.Templates;
import dev.apus.state.MapState;
import dev.apus.time.TimeDomain;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one step's handles reach through: the current key's cell, the operator's, and the time. */
public final class StateAccess {
  /** What the code that is running may do. */
  public enum Mode {
    /** Nothing: the step is being set up, or no call is under way. */
    CLOSED,
    READ,
    WRITE,
    /** Also write broadcast state. */
    WRITE_BROADCAST
  }

  private final String step;
  private final LongSupplier eventTime;
  private final Map<String, Slot> slots = new LinkedHashMap<>();
  private final Map<String, Object> handles = new HashMap<>();
  private final Map<TimerKind, TimerHandle> timers = new EnumMap<>(TimerKind.class);
  private final List<StateHandle<?>> expiring = new ArrayList<>();
  private final UndoLog undo = new UndoLog();

  private PendingWrite[] flatWrites = {};
  private @Nullable Cell operator;
  public @Nullable Cell current;
  public Mode mode = Mode.CLOSED;
  public long now;

  /** A guess at the size of what has been changed and is not encoded yet. */
  public long unencodedBytes;

  /** Whether values are encoded at once too, so that one that cannot be fails its own call. */
  public boolean provesEncodable;

  /**
   * Whether writes count towards the {@link #takeDigest digest}, for which some must be encoded.
   */
  public boolean digestsValues;

  /** Of the writes of this unit's calls that have returned, and of the current call's. */
  private long digest;

  private long digestOfCall;

  /** Whether the current call has left anything in the undo log or its digest. */
  private boolean hasLogged;

  boolean holdsUnstorable;

  public long watermark = Long.MIN_VALUE;

  /** The time of the event-time timer that is firing, which sees state as it was then. */
  public long timerTime = Long.MAX_VALUE;

  public StateAccess(String step, LongSupplier eventTime) {
    this.step = step;
    this.eventTime = eventTime;
  }

  public <S> S register(Specs.Bindable<S> spec) {
    S handle = spec.bind(this, declare(spec.declaration()));
    handles.putIfAbsent(spec.name(), handle);
    return handle;
  }

  /** Gives states their slots without handles, for moving them rather than using them. */
  public static StateAccess withoutHandles(String step, List<Declaration> states) {
    StateAccess access = new StateAccess(step, () -> 0);
    states.forEach(access::declare);
    return access;
  }

  /** For the engine's own maps. */
  public <K, V> MapState<K, V> registerMap(Declaration declaration, Codec<K> keys) {
    return new MapHandle<>(this, declare(declaration.withKeys(keys)), keys);
  }

  /** Reads a registered state of the current cell, as a query sees it. */
  public <S, R> Optional<R> read(Specs.Queryable<S, R> spec) {
    return spec.read(Erased.cast(requireNonNull(handles.get(spec.name()))));
  }

  public TimerHandle timers(TimerKind kind) {
    return timers.computeIfAbsent(
        kind,
        unused ->
            new TimerHandle(
                this,
                declare(Declaration.internal(kind.stateName(), StateKind.TIMERS, Codec.LONG))));
  }

  /** The slots in the order in which they were registered. */
  public List<Slot> slots() {
    return List.copyOf(slots.values());
  }

  /** About how many bytes the flat values of a cell take in a ledger. */
  public long encodedBytesOfRow() {
    return slots().stream()
        .filter(slot -> slot.layout != null)
        .mapToLong(slot -> slot.encodedBytes(1))
        .sum();
  }

  /** The cell of the operator state. Asking for it ends registration. */
  public Cell operator() {
    if (operator == null) {
      operator = Cell.ofOperator(count(false));
    }
    return operator;
  }

  /** Removes what has expired from the current cell, and sets the timer for the next time. */
  public void expire(TimerKind kind) {
    for (StateHandle<?> handle : expiring) {
      handle.expireIn(kind.domain());
    }
    // A time to live may change between starts.
    digestOfCall = 0;
  }

  public void commit() {
    for (PendingWrite write : flatWrites) {
      if (write.isPending) {
        write.isPending = false;
        digest += write.applyTo(requireNonNull(current));
      }
    }
    if (hasLogged) {
      undo.commit();
      digest += digestOfCall;
      forgetCall();
    }
  }

  public void rollBack() {
    for (PendingWrite write : flatWrites) {
      write.isPending = false;
    }
    undo.rollBack(slots.values(), current);
    forgetCall();
  }

  /**
   * A digest of what the calls since the last have written, unless some of that cannot be stored.
   */
  public OptionalLong takeDigest() {
    OptionalLong taken =
        holdsUnstorable ? OptionalLong.empty() : OptionalLong.of(digestsValues ? digest : 0);
    holdsUnstorable = false;
    digest = 0;
    return taken;
  }

  /**
   * The order of writes leaves no trace, and nor does a value that its call replaces. A loop over
   * {@code Set.of} takes another order in each process, and may still come to the same state.
   */
  void noteWrite(Slot slot, long what) {
    long term = Digester.term(what, slot.nameHash);
    if (slot.shape == StateKind.Shape.VALUE) {
      digestOfCall -= slot.notedIn == undo.call() ? slot.noted : 0;
      slot.notedIn = undo.call();
      slot.noted = term;
    }
    digestOfCall += term;
    hasLogged = true;
  }

  /** Whether the current call has written anything. */
  public boolean hasWritten() {
    return !undo.isEmpty(slots.values())
        || Stream.of(flatWrites).anyMatch(write -> write.isPending);
  }

  @Nullable Object get(Slot slot) {
    return cellOf(slot).content(slot.index);
  }

  /** The cell of a keyed slot. */
  Cell keyed(Slot slot) {
    Cell cell = current;
    if (cell == null || mode == Mode.CLOSED) {
      throw misplaced(slot);
    }
    return cell;
  }

  void replace(Slot slot, @Nullable Object content) {
    Cell cell = changing(slot);
    if (content instanceof ListContent list) {
      unencodedBytes += slot.encodedBytes(list.size());
    }
    undo.replacing(cell, slot);
    cell.setContent(slot.index, content);
  }

  /** As {@link #replace}, for a slot that holds one value. */
  void replaceValue(Slot slot, Object value) {
    Cell cell = changing(slot);
    undo.replacingValue(cell, slot);
    cell.setContent(slot.index, value);
  }

  /** Refuses a write of a flat value where there can be none. */
  void checkWritable(Slot slot) {
    if (current == null || mode != Mode.WRITE) {
      writableCell(slot);
    }
  }

  /** All who register a flat state share its handle, and so see each other's writes. */
  PendingWrite flatHandleOf(Slot slot) {
    if (slot.pending == null) {
      slot.pending =
          (PendingWrite)
              Templates.specialise(
                  MethodHandles.lookup(), FlatHandle.class, slot.layout, Object.class, this, slot);
      flatWrites =
          Stream.concat(Stream.of(flatWrites), Stream.of(slot.pending))
              .toArray(PendingWrite[]::new);
    }
    return slot.pending;
  }

  /** The entries of a slot, which the caller is about to change and to log the undoing of. */
  Collected amend(Slot slot) {
    Cell cell = changing(slot);
    if (cell.content(slot.index) instanceof Collected content) {
      return content;
    }
    Collected content = Collected.empty(slot);
    replace(slot, content);
    return content;
  }

  void onRollBack(Runnable action) {
    undo.add(action);
    hasLogged = true;
  }

  void watchExpiry(StateHandle<?> handle) {
    expiring.add(handle);
  }

  void releaseExpiry(TimeDomain domain) {
    if (expiring.stream().noneMatch(handle -> handle.awaitsExpiryIn(domain))) {
      timers(TimerKind.expiryIn(domain)).cancelEarliest();
    }
  }

  long eventTime() {
    return eventTime.getAsLong();
  }

  ApusException misuse(Slot slot, String problem) {
    return new ApusException(
        "State '" + slot.declaration.name() + "' of step '" + step + "' " + problem);
  }

  private void forgetCall() {
    digestOfCall = 0;
    hasLogged = false;
  }

  private Cell writableCell(Slot slot) {
    Cell cell = cellOf(slot);
    if (mode == Mode.READ) {
      throw misuse(
          slot,
          "cannot be written in onOpen or onClose. Write it in a handler, or in onNewGeneration.");
    }
    if (!slot.keyed
        && mode != Mode.WRITE_BROADCAST
        && slot.declaration.kind() == StateKind.BROADCAST) {
      throw misuse(slot, "is broadcast state. Write it only in the handler of a broadcast input.");
    }
    return cell;
  }

  private Cell changing(Slot slot) {
    Cell cell = writableCell(slot);
    hasLogged = true;
    if (slot.shape != StateKind.Shape.VALUE || !cell.hasChanged(slot.index)) {
      unencodedBytes += slot.encodedBytes(1);
    }
    if (slot.shape != StateKind.Shape.VALUE) {
      cell.set(Cell.UNSETTLED, true);
    }
    cell.markChanged(slot.index);
    return cell;
  }

  private Cell cellOf(Slot slot) {
    Cell cell = slot.keyed ? current : operator;
    if (cell == null || mode == Mode.CLOSED) {
      throw misplaced(slot);
    }
    return cell;
  }

  private ApusException misplaced(Slot slot) {
    return misuse(
        slot,
        mode == Mode.CLOSED
            ? "was used outside a call. Use it in a handler, or in onOpen."
            : "belongs to a key, but this call has none. Use it for keyed records, timers and visits.");
  }

  private Slot declare(Declaration declaration) {
    Slot known = slots.get(declaration.name());
    if (known != null) {
      if (!known.declaration.schema().equals(declaration.schema())) {
        throw misuse(
            known,
            "is registered as %s and as %s. Give one of them another name."
                .formatted(known.declaration.schema(), declaration.schema()));
      }
      if (!known.declaration.life().equals(declaration.life())) {
        throw misuse(
            known,
            "is registered to live for %s and for %s. Give both one time to live."
                .formatted(known.declaration.life(), declaration.life()));
      }
      return known;
    }
    Slot slot =
        new Slot(
            declaration,
            count(declaration.kind().isKeyed()),
            slots.values().stream().mapToInt(Slot::words).sum());
    if (operator != null) {
      throw misuse(slot, "was registered during a call. Register it while the step is set up.");
    }
    if (slot.index == Slot.MAX_PER_CELL) {
      throw misuse(
          slot,
          "is one more than the "
              + Slot.MAX_PER_CELL
              + " that a step can have. Join some in a record or a map.");
    }
    slots.put(declaration.name(), slot);
    return slot;
  }

  private int count(boolean keyed) {
    return (int) slots.values().stream().filter(slot -> slot.keyed == keyed).count();
  }
}
