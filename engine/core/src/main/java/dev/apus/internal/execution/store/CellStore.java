package dev.apus.internal.execution.store;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.contracts.schema.Damage;
import dev.apus.internal.contracts.state.StateKind;
import dev.apus.internal.contracts.util.NoInline;
import dev.apus.internal.execution.state.Cell;
import dev.apus.internal.execution.state.CollectionContent;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.execution.state.StateSlot;
import dev.apus.internal.execution.state.TimerContent;
import dev.apus.internal.persistence.spill.SpillStore;
import dev.apus.internal.sharding.KeyWords;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a subtask's keys: in memory within a budget, and beyond it in a spill store that is
 * only a cache of the ledger. A cell is used between {@link #enter} and {@link #leave}, one at a
 * time. Nothing that can be observed here depends on which cells are resident.
 */
public final class CellStore {
  private static final long ARRAY_BYTES = 20;

  private final StoreResources resources;

  /** Those that are not flat. */
  private final StateSlot[] slots;

  private final MemoryBudget.Share share;
  private final @Nullable TimerIndex[] timers;
  private final CellTable table;
  private final CellFormat format;
  private final PendingChanges changes;
  private final Consumer<Cell> passivate;
  private final Prefetch prefetch = new Prefetch();
  private final int[] guesses = new int[Prefetch.BLOCK];
  private final Encoder scratch = new Encoder();
  private final SpilledCells spilled;
  private final KeyPass keys;
  private long weight;
  private long spilledWeight;

  /** What the budget last allowed, and the weight at which it is asked again. */
  private long limit = Long.MAX_VALUE;

  private long askAbove;

  /** Below this an eviction would find nothing new, since the turn pins more than the limit. */
  private long pinnedUpTo;

  private int evictionHand;
  private long epoch;

  /** The last epoch that may have changed a key which has no cell in memory. */
  private long absentChangedIn;

  CellStore(
      StoreResources resources,
      List<StateSlot> slots,
      CellFormat format,
      PendingChanges changes,
      Consumer<Cell> passivate) {
    this.resources = resources;
    this.slots =
        slots.stream().filter(slot -> slot.keyed && slot.layout == null).toArray(StateSlot[]::new);
    share = resources.budget().new Share();
    this.format = format;
    this.changes = changes;
    this.passivate = passivate;
    timers = new TimerIndex[Stream.of(this.slots).mapToInt(slot -> slot.index + 1).max().orElse(0)];
    table =
        new CellTable(resources, slots.stream().mapToInt(StateSlot::words).sum(), timers.length);
    spilled = new SpilledCells(resources);
    keys = new KeyPass(resources, table, spilled);
    for (StateSlot slot : this.slots) {
      timers[slot.index] =
          slot.shape == StateKind.Structure.TIMERS ? new TimerIndex(slot.index, table) : null;
    }
  }

  /** A key's cell, which stays in place until it has been entered and left. */
  public Cell cell(long word, byte @Nullable [] longKey) {
    Cell cell = table.get(word, longKey);
    if (cell == null) {
      cell = NoInline.call(() -> table.add(word, longKey));
      cell.set(Cell.UNLOADED, spilled.mayHold(word));
      cell.setLastChange(absentChangedIn);
    }
    return cell;
  }

  /** As {@link #cell}, for at most one {@linkplain Prefetch#BLOCK block} of different keys. */
  public Cell[] cells(long[] words, byte[] @Nullable [] longKeys, int from, int count) {
    Cell[] cells = new Cell[count];
    table.guess(words, from, count, guesses);
    prefetch.longKeys(longKeys, from, count);
    for (int i = 0; i < count; i++) {
      Cell guessed = guesses[i] < 0 ? null : table.get(guesses[i]);
      boolean isRight = guessed != null && guessed.hasKey(words[from + i], longKeys[from + i]);
      cells[i] = isRight ? guessed : cell(words[from + i], longKeys[from + i]);
    }
    return cells;
  }

  /** Prepares for {@link #moveToGuess} of each key of one block, until the next lookup of one. */
  public void guess(long[] words, int from, int count) {
    table.guess(words, from, count, guesses);
  }

  /**
   * Moves a cell to the row that was guessed for a place in the block. Returns false unless that is
   * the key's, and is as {@link #enter} would leave it. A vacant row never is.
   */
  public boolean moveToGuess(Cell cell, int place, long word, byte @Nullable [] longKey) {
    int flags = Cell.RECENTLY_USED | Cell.UNLOADED;
    return table.moveTo(cell, guesses[place])
        && cell.flagsOf(flags) == Cell.RECENTLY_USED
        && cell.hasKey(word, longKey);
  }

  Cell numbered(int number) {
    return table.get(number);
  }

  /** For a key that has been stored or sent, and so may be damaged. */
  public Cell cell(byte[] key) {
    long word = KeyWords.word(key, key.length);
    int group = resources.groupOf(word);
    if (group < resources.first() || group >= resources.end()) {
      throw new CodecException("a key belongs to another subtask");
    }
    return cell(word, key);
  }

  /** Names the epoch that changes belong to from now on. */
  public void workIn(long epoch) {
    this.epoch = epoch;
  }

  /** Takes in that calls which may write were made on a cell. */
  public void called(Cell cell) {
    if (cell.hasChanged()) {
      cell.setLastChange(epoch);
    }
  }

  /** An epoch after which a key has not changed. It may be later than the key's last change. */
  public long lastChangeOf(long word, byte[] key) {
    Cell cell = table.get(word, key);
    return cell == null ? absentChangedIn : lastChangeOf(cell);
  }

  public long lastChangeOf(Cell cell) {
    return cell.lastChangeUpTo(epoch);
  }

  /** Moves a cell to a key's row, and enters it. */
  public void enter(Cell cell, long word, byte @Nullable [] longKey) {
    cell.moveTo(cell(word, longKey));
    enter(cell);
  }

  public void enter(Cell cell) {
    cell.set(Cell.RECENTLY_USED, true);
    if (cell.is(Cell.UNLOADED)) {
      NoInline.run(() -> load(cell));
    }
  }

  /**
   * Takes in what was done to a cell, and returns its weight. Any cell that does not await its run
   * may then be spilled.
   */
  public int leave(Cell cell) {
    if (cell.is(Cell.UNSETTLED)) {
      NoInline.run(() -> settle(cell));
    }
    int cellWeight = cell.weight();
    if (cell.hasChanged()) {
      changes.note(cell);
    } else {
      dropIfUnused(cell);
    }
    if (weight > askAbove) {
      fitBudget();
    }
    return cellWeight;
  }

  /** Spills what the budget has no room for, which may be because other subtasks have grown. */
  public void fitBudget() {
    limit = share.limitAt(weight);
    if (weight > Math.max(limit, pinnedUpTo)) {
      evict();
      limit = share.limitAt(weight);
    }
    askAbove = Math.max(pinnedUpTo, Math.min(limit, weight + share.step()));
  }

  /**
   * Takes in that a cell's changes were encoded, which is often enough to weigh its values anew.
   */
  void encoded(Cell cell) {
    settle(cell);
    dropIfUnused(cell);
  }

  /**
   * Forgets a cell that holds nothing, once the ledger, the turn and its entity are done with it.
   */
  public void dropIfUnused(Cell cell) {
    if (!cell.is(Cell.HAS_ENTITY | Cell.LISTED_AS_CHANGED | Cell.AWAITS_RUN) && cell.isEmpty()) {
      NoInline.run(() -> remove(cell));
    }
  }

  /** The cell of the key whose first timer in a slot comes first, if it is before a time. */
  public @Nullable Cell firstTimerBefore(StateSlot slot, long time) {
    return requireNonNull(timers[slot.index])
        .firstBefore(
            time,
            spilled.store(),
            key -> {
              enter(spilledCell(key));
              return weight <= Math.max(limit, pinnedUpTo);
            });
  }

  /** A time that no timer in a slot is before. */
  public long noTimerBefore(StateSlot slot) {
    return requireNonNull(timers[slot.index]).notBefore();
  }

  /**
   * Passes over the keys that hold anything, by group and then by key, each entered for its visit.
   *
   * @param visitor says whether to go on
   * @return the place of the key at which the visitor stopped, or null at the end
   */
  public @Nullable KeyCursor pass(KeyCursor from, Predicate<Cell> visitor) {
    return keys.run(
        from,
        key -> {
          Cell cell = cell(key.word(), key.longKey());
          enter(cell);
          boolean goOn = cell.isEmpty() || visitor.test(cell);
          leave(cell);
          return goOn;
        });
  }

  /**
   * Shows the cells that hold anything, group by group. It is quicker than a pass, and has no place
   * to go on from.
   */
  public void forEach(Consumer<Cell> reader) {
    if (spilled.store() != null) {
      pass(
          KeyCursor.START,
          cell -> {
            reader.accept(cell);
            return true;
          });
      return;
    }
    for (int group = resources.first(); group < resources.end(); group++) {
      List<Cell> cells = table.cellsOf(group);
      // In the order of their rows they are near each other, and do not crowd the index that they
      // next go into.
      cells.sort(Comparator.comparingInt(cell -> cell.number));
      cells.stream().filter(cell -> !cell.isEmpty()).forEach(reader);
    }
  }

  /**
   * As {@link #pass}, writing each cell whole until the pending changes have a size. What is
   * spilled stays so.
   */
  @Nullable KeyCursor rewrite(KeyCursor from, long untilBytes) {
    return keys.run(
        from,
        key -> {
          Cell cell = table.get(key.word(), key.longKey());
          byte[] slots = cell == null || cell.is(Cell.UNLOADED) ? spilled.get(key) : null;
          if (slots != null) {
            changes.addWhole(key.bytes(), slots);
          } else if (cell != null && !cell.isEmpty()) {
            changes.encodeWhole(cell, false);
          }
          return changes.encodedBytes() < untilBytes;
        });
  }

  /** About how much heap all cells would take. One may weigh more when loaded than when spilled. */
  long totalWeight() {
    return weight + Math.max(0, spilledWeight);
  }

  /** Whether all cells are in memory, and take no more than about this much of it. */
  boolean weighAtMost(long bytes) {
    return spilled.store() == null && weight <= bytes;
  }

  void close() {
    share.close();
    spilled.close();
  }

  /** Queues the cell's timers, frees its empty slots, and weighs it. */
  private void settle(Cell cell) {
    byte[] longKey = cell.longKey();
    long cellWeight = table.bytesPerCell() + (longKey == null ? 0 : ARRAY_BYTES + longKey.length);
    for (StateSlot slot : slots) {
      Object content = cell.content(slot.index);
      if (slot.shape == StateKind.Structure.TIMERS) {
        requireNonNull(timers[slot.index]).update(cell);
      }
      if (content == null) {
        continue;
      }
      if (slot.shape != StateKind.Structure.VALUE && ((CollectionContent) content).size() == 0) {
        cell.setContent(slot.index, null);
      } else {
        cellWeight += slot.weigh(content);
      }
    }
    weight -= cell.weight();
    cell.setWeight((int) Math.min(cellWeight, Integer.MAX_VALUE));
    weight += cell.weight();
    cell.set(Cell.UNSETTLED, false);
  }

  private void load(Cell cell) {
    SpillStore store = requireNonNull(spilled.store());
    cell.set(Cell.UNLOADED, false);
    byte[] stored = spilled.get(EncodedKey.of(cell));
    if (stored != null) {
      try {
        Decoder in = new Decoder(stored);
        format.read(cell, false, in);
        Damage.expectEnd(in);
      } catch (CodecException e) {
        throw SpillDamage.of(Damage.reasonOf(e), e);
      }
      cell.set(Cell.IN_LEDGER, true);
      cell.set(Cell.IN_SPILL, true);
      cell.set(Cell.SPILL_IS_CURRENT, true);
      forEachTimers(cell, index -> index.unspill(cell, store));
      settle(cell);
      spilledWeight -= cell.weight();
    }
  }

  /**
   * Spills a tenth of the budget, giving each cell that was used since the last round a reprieve.
   * Those with an entity go last, since another would be started in its place.
   */
  private void evict() {
    changes.encodeNoted(this);
    int groups = resources.end() - resources.first();
    long target = limit / 10 * 9;
    for (int step = 0; step < 3 * groups && weight > target; step++) {
      evictionHand = (evictionHand + 1) % groups;
      for (Cell cell : table.cellsOf(resources.first() + evictionHand)) {
        if (!cell.is(Cell.RECENTLY_USED)
            && !cell.is(Cell.AWAITS_RUN)
            && (!cell.is(Cell.HAS_ENTITY) || step >= 2 * groups)) {
          spill(cell);
        } else {
          cell.set(Cell.RECENTLY_USED, false);
        }
      }
    }
    pinnedUpTo = weight > limit ? weight + weight / 10 : 0;
  }

  private void spill(Cell cell) {
    if (cell.is(Cell.HAS_ENTITY)) {
      passivate.accept(cell);
    }
    if (!cell.isEmpty()) {
      SpillStore store = spilled.admit(cell.word(), limit);
      if (!cell.is(Cell.SPILL_IS_CURRENT)) {
        scratch.reset();
        format.writeAll(cell, false, scratch);
        spilled.put(EncodedKey.of(cell), scratch.toByteArray());
      }
      forEachTimers(cell, index -> index.spill(cell, store));
      spilledWeight += cell.weight();
    }
    remove(cell);
  }

  private void remove(Cell cell) {
    if (cell.is(Cell.IN_SPILL) && cell.isEmpty()) {
      spilled.delete(EncodedKey.of(cell));
    }
    weight -= cell.weight();
    absentChangedIn = Math.max(absentChangedIn, lastChangeOf(cell));
    table.remove(cell);
  }

  private void forEachTimers(Cell cell, Consumer<TimerIndex> action) {
    for (int slot = 0; slot < cell.slotCount(); slot++) {
      if (cell.content(slot) instanceof TimerContent) {
        action.accept(requireNonNull(timers[slot]));
      }
    }
  }

  private Cell spilledCell(byte[] key) {
    try {
      return cell(key);
    } catch (CodecException e) {
      throw SpillDamage.of(Damage.reasonOf(e), e);
    }
  }
}
