package dev.apus.internal.execution.state;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.model.state.StateRegistry;
import dev.apus.internal.model.state.TimerKind;
import dev.apus.internal.model.state.ValueHandle;
import dev.apus.state.MapState;
import dev.apus.time.TimeDomain;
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

  private final StateRegistry registry;
  private final LongSupplier eventTime;
  private final Map<String, StateSlot> slots = new LinkedHashMap<>();
  private final Map<String, Object> handles = new HashMap<>();
  private final Map<TimerKind, TimerHandle> timers = new EnumMap<>(TimerKind.class);
  private final List<StateHandle<?>> expiring = new ArrayList<>();
  private final UndoBuffer undo = new UndoBuffer();

  private PendingWrite[] flatWrites = {};
  private @Nullable Cell operator;
  private @Nullable Cell current;
  private Mode mode = Mode.CLOSED;
  private long now;

  /** A guess at the size of what has been changed and is not encoded yet. */
  private long unencodedBytes;

  /** Whether values are encoded at once too, so that one that cannot be fails its own call. */
  private boolean provesEncodable;

  /**
   * Whether writes count towards the {@link #takeDigest digest}, for which some must be encoded.
   */
  private boolean digestsValues;

  /** Of the writes of this unit's calls that have returned, and of the current call's. */
  private long digest;

  private long digestOfCall;

  /** Whether the current call has left anything in the undo buffer or its digest. */
  private boolean hasUndo;

  private boolean holdsUnstorable;

  private long watermark = Long.MIN_VALUE;

  /** The time of the event-time timer that is firing, which sees state as it was then. */
  private long timerTime = Long.MAX_VALUE;

  public StateAccess(StateRegistry registry, LongSupplier eventTime) {
    this.registry = registry;
    this.eventTime = eventTime;
  }

  /** Gives the handle of the state's kind. */
  public Object register(StateDescriptor state) {
    StateSlot slot = declare(state);
    Object handle =
        switch (state.kind()) {
          case VALUE -> valueHandleOf(slot);
          case REDUCING ->
              new ReducingHandle<>(
                  valueHandleOf(slot), Unchecked.cast(requireNonNull(state.function())));
          case AGGREGATING ->
              new AggregatingHandle<>(
                  valueHandleOf(slot), Unchecked.cast(requireNonNull(state.function())));
          case LIST, OPERATOR_LIST, UNION_LIST -> new ListHandle<>(this, slot);
          case MAP, BROADCAST, PARTITIONS ->
              new MapHandle<>(this, slot, requireNonNull(state.keys()));
          case TIMELINE -> new TimelineHandle<>(this, slot);
          case TIMERS -> new TimerHandle(this, slot);
        };
    handles.putIfAbsent(state.name(), handle);
    return handle;
  }

  /** Gives states their slots without handles, for moving them rather than using them. */
  public static StateAccess withoutHandles(String step, List<StateDescriptor> states) {
    StateAccess access = new StateAccess(new StateRegistry(step), () -> 0);
    states.forEach(access::declare);
    return access;
  }

  /** For the engine's own maps. */
  public <K, V> MapState<K, V> registerMap(StateDescriptor descriptor, Codec<K> keys) {
    return Unchecked.cast(register(descriptor.withKeys(keys)));
  }

  /** Reads a registered state of the current cell, as a query sees it. */
  public <R> Optional<R> read(StateView view) {
    return Unchecked.cast(view.read(requireNonNull(handles.get(view.name()))));
  }

  /** Replaces a registered state of the current cell, given as {@link #read} gives it. */
  public void write(StateView view, Optional<Object> state) {
    view.write(requireNonNull(handles.get(view.name())), state);
  }

  StateDescriptor descriptorOf(String name) {
    return requireNonNull(slots.get(name)).descriptor;
  }

  public TimerHandle timers(TimerKind kind) {
    return timers.computeIfAbsent(kind, unused -> (TimerHandle) register(kind.descriptor()));
  }

  /** The slots in the order in which they were registered. */
  public List<StateSlot> slots() {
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
      operator = Cell.ofOperator(registry.count(false));
    }
    return operator;
  }

  /** Has the keyed handles reach into a key's cell, or into none. */
  public void select(@Nullable Cell cell) {
    current = cell;
  }

  public @Nullable Cell current() {
    return current;
  }

  public void allow(Mode allowed) {
    mode = allowed;
  }

  public Mode mode() {
    return mode;
  }

  public void setClock(long time) {
    now = time;
  }

  public long now() {
    return now;
  }

  public void setWatermark(long time) {
    watermark = time;
  }

  /** Makes some calls that see state as it was at an event time. */
  public void asOf(long time, Runnable calls) {
    timerTime = time;
    calls.run();
    timerTime = Long.MAX_VALUE;
  }

  /** The event time by which entries expire. */
  long eventClock() {
    return Math.min(watermark, timerTime);
  }

  public void proveEncodable() {
    provesEncodable = true;
  }

  public boolean provesEncodable() {
    return provesEncodable;
  }

  public void digestValues() {
    digestsValues = true;
  }

  boolean digestsValues() {
    return digestsValues;
  }

  void noteUnstorable() {
    holdsUnstorable = true;
  }

  public long unencodedBytes() {
    return unencodedBytes;
  }

  public void markEncoded() {
    unencodedBytes = 0;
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
        digest += write.applyTo(requireNonNull(current));
      }
    }
    if (hasUndo) {
      undo.commit();
      digest += digestOfCall;
      forgetCall();
    }
  }

  public void rollBack() {
    for (PendingWrite write : flatWrites) {
      write.discard();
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
  void noteWrite(StateSlot slot, long what) {
    long term = Digester.term(what, slot.nameHash);
    if (slot.shape == StateKind.Structure.VALUE) {
      digestOfCall -= slot.replaceTerm(undo.call(), term);
    }
    digestOfCall += term;
    hasUndo = true;
  }

  /** Whether the current call has written anything. */
  public boolean hasWritten() {
    return !undo.isEmpty(slots.values())
        || Stream.of(flatWrites).anyMatch(write -> write.isPending);
  }

  @Nullable Object get(StateSlot slot) {
    return cellOf(slot).content(slot.index);
  }

  /** The cell of a keyed slot. */
  Cell keyed(StateSlot slot) {
    Cell cell = current;
    if (cell == null || mode == Mode.CLOSED) {
      throw misplaced(slot);
    }
    return cell;
  }

  void replace(StateSlot slot, @Nullable Object content) {
    Cell cell = changing(slot);
    if (cell.content(slot.index) instanceof ListContent replaced) {
      unencodedBytes = Math.max(0, unencodedBytes - slot.encodedBytes(replaced.unwritten()));
    }
    if (content instanceof ListContent list) {
      unencodedBytes += slot.encodedBytes(list.size());
    }
    undo.replacing(cell, slot);
    cell.setContent(slot.index, content);
  }

  /** As {@link #replace}, for a slot that holds one value. */
  void replaceValue(StateSlot slot, Object value) {
    Cell cell = changing(slot);
    undo.replacingValue(cell, slot);
    cell.setContent(slot.index, value);
  }

  /** Refuses a write of a flat value where there can be none. */
  void checkWritable(StateSlot slot) {
    if (current == null || mode != Mode.WRITE) {
      writableCell(slot);
    }
  }

  /** The entries of a slot, which the caller is about to change and to note how to undo. */
  CollectionContent amend(StateSlot slot) {
    Cell cell = changing(slot);
    if (cell.content(slot.index) instanceof CollectionContent content) {
      return content;
    }
    CollectionContent content = CollectionContent.empty(slot);
    replace(slot, content);
    return content;
  }

  /** The same, for a change of so many entries. */
  CollectionContent amend(StateSlot slot, int entries) {
    unencodedBytes += slot.encodedBytes(entries - 1);
    return amend(slot);
  }

  void onRollBack(Runnable action) {
    undo.add(action);
    hasUndo = true;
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

  private ApusException misuse(StateSlot slot, String problem) {
    return registry.misuse(slot.descriptor, problem);
  }

  private void forgetCall() {
    digestOfCall = 0;
    hasUndo = false;
  }

  private Cell writableCell(StateSlot slot) {
    Cell cell = cellOf(slot);
    if (mode == Mode.READ) {
      throw misuse(
          slot,
          "cannot be written in onOpen or onClose. Write it in a handler, or in onNewGeneration.");
    }
    if (!slot.keyed
        && mode != Mode.WRITE_BROADCAST
        && slot.descriptor.kind() == StateKind.BROADCAST) {
      throw misuse(slot, "is broadcast state. Write it only in the handler of a broadcast input.");
    }
    return cell;
  }

  private Cell changing(StateSlot slot) {
    Cell cell = writableCell(slot);
    hasUndo = true;
    if (slot.shape != StateKind.Structure.VALUE || !cell.hasChanged(slot.index)) {
      unencodedBytes += slot.encodedBytes(1);
    }
    if (slot.shape != StateKind.Structure.VALUE) {
      cell.set(Cell.UNSETTLED, true);
    }
    cell.markChanged(slot.index);
    return cell;
  }

  private Cell cellOf(StateSlot slot) {
    Cell cell = slot.keyed ? current : operator;
    if (cell == null || mode == Mode.CLOSED) {
      throw misplaced(slot);
    }
    return cell;
  }

  private ApusException misplaced(StateSlot slot) {
    return mode == Mode.CLOSED
        ? registry.usedOutsideCall(slot.descriptor)
        : misuse(
            slot,
            "belongs to a key, but this call has none. Use it for keyed records, timers and visits.");
  }

  private StateSlot declare(StateDescriptor descriptor) {
    if (operator != null && !slots.containsKey(descriptor.name())) {
      throw registry.misuse(
          descriptor, "was registered during a call. Register it while the step is set up.");
    }
    registry.add(descriptor);
    int wordsBefore = slots.values().stream().mapToInt(StateSlot::words).sum();
    int index = registry.count(descriptor.kind().isKeyed()) - 1;
    return slots.computeIfAbsent(
        descriptor.name(), unused -> new StateSlot(descriptor, index, wordsBefore));
  }

  /** All who register a flat state share its handle, and so see each other's writes. */
  private ValueHandle<Object> valueHandleOf(StateSlot slot) {
    if (slot.layout == null) {
      return new ObjectHandle<>(this, slot);
    }
    PendingWrite handle = slot.flatHandle(this);
    flatWrites =
        Stream.concat(Stream.of(flatWrites), Stream.of(handle))
            .distinct()
            .toArray(PendingWrite[]::new);
    return Unchecked.cast(handle);
  }
}
