package dev.apus.internal.store;

import static java.util.Objects.requireNonNull;

import dev.apus.codec.CodecException;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.internal.persistence.SpillStore;
import dev.apus.internal.schema.Damage;
import dev.apus.internal.sharding.Keys;
import dev.apus.internal.state.Cell;
import dev.apus.internal.state.Collected;
import dev.apus.internal.state.Prefetch;
import dev.apus.internal.state.Slot;
import dev.apus.internal.state.StateKind;
import dev.apus.internal.state.TimerContent;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a subtask's keys: in memory within a budget, and beyond it in a spill store that is
 * only a cache of the ledger. A cell is used between {@link #enter} and {@link #leave}, one at a
 * time. Nothing that can be observed here depends on which cells are resident.
 */
public final class Cells {
  private static final long CELL_OVERHEAD_BYTES = 120;
  private static final int KEYS_PER_PAGE = 16_384;

  private final Residence residence;

  /** Those that are not flat. */
  private final Slot[] slots;

  private final int flatWords;
  private final Budget.Share share;
  private final @Nullable TimerIndex[] timers;
  private final CellTable[] tables;
  private final CellFormat format;
  private final ChangeLog changes;
  private final Consumer<Cell> passivate;
  private final Prefetch prefetch = new Prefetch();
  private final Encoder scratch = new Encoder();
  private @Nullable SpillStore spill;
  private @Nullable SpilledKeys spilledKeys;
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

  Cells(
      Residence residence,
      List<Slot> slots,
      CellFormat format,
      ChangeLog changes,
      Consumer<Cell> passivate) {
    this.residence = residence;
    this.slots =
        slots.stream().filter(slot -> slot.keyed && slot.layout == null).toArray(Slot[]::new);
    flatWords = slots.stream().mapToInt(Slot::words).sum();
    share = residence.budget().new Share();
    this.format = format;
    this.changes = changes;
    this.passivate = passivate;
    tables = new CellTable[residence.end() - residence.first()];
    Arrays.setAll(tables, unused -> new CellTable());
    timers = new TimerIndex[Stream.of(this.slots).mapToInt(slot -> slot.index + 1).max().orElse(0)];
    for (Slot slot : this.slots) {
      timers[slot.index] = slot.shape == StateKind.Shape.TIMERS ? new TimerIndex(slot.index) : null;
    }
  }

  /** A key's cell, which stays in place until it has been entered and left. */
  public Cell cell(long word, byte @Nullable [] longKey) {
    long hash = Keys.hash(word);
    CellTable table = tableOf(hash);
    Cell cell = table.get(hash, word, longKey);
    if (cell == null) {
      cell = new Cell(word, Keys.isLong(word) ? longKey : null, timers.length, flatWords);
      cell.unloaded = spilledKeys != null && spilledKeys.mayHold(hash);
      cell.changedIn = (int) absentChangedIn;
      table.add(cell);
    }
    return cell;
  }

  /**
   * Draws what a lookup of a key will read into the processor's cache. The result means nothing.
   */
  public long touch(long word) {
    long hash = Keys.hash(word);
    return tableOf(hash).touch(hash, word);
  }

  /** For a key that has been stored or sent, and so may be damaged. */
  public Cell cell(byte[] key) {
    long word = Keys.word(key, key.length);
    if (groupOf(word) < residence.first() || groupOf(word) >= residence.end()) {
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
    if (cell.changedSlots != 0) {
      cell.changedIn = (int) epoch;
    }
  }

  /** An epoch after which a key has not changed. It may be later than the key's last change. */
  public long lastChangeOf(long word, byte[] key) {
    long hash = Keys.hash(word);
    Cell cell = tableOf(hash).get(hash, word, key);
    return cell == null ? absentChangedIn : lastChangeOf(cell);
  }

  /** When the low bits wrap around, a change can only seem later than it was. */
  public long lastChangeOf(Cell cell) {
    return epoch - Integer.toUnsignedLong((int) epoch - cell.changedIn);
  }

  public void enter(Cell cell) {
    cell.recentlyUsed = true;
    if (cell.unloaded) {
      load(cell);
    }
  }

  /** Takes in what was done to a cell. Any cell that does not await its run may then be spilled. */
  public void leave(Cell cell) {
    if (cell.unsettled) {
      settle(cell);
    }
    if (cell.changedSlots != 0) {
      changes.note(cell);
    } else {
      dropIfUnused(cell);
    }
    if (weight > askAbove) {
      fitBudget();
    }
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
    if (cell.entity == null && !cell.listedAsChanged && !cell.awaitsRun && cell.isEmpty()) {
      remove(cell);
    }
  }

  /** The timers of the key whose first timer in a slot comes first, if it is before a time. */
  public @Nullable TimerContent firstTimerBefore(Slot slot, long time) {
    return requireNonNull(timers[slot.index])
        .firstBefore(
            time,
            spill,
            key -> {
              enter(spilledCell(key));
              return weight <= Math.max(limit, pinnedUpTo);
            });
  }

  /** A time that no timer in a slot is before. */
  public long noTimerBefore(Slot slot) {
    return requireNonNull(timers[slot.index]).notBefore();
  }

  /**
   * Passes over the keys that hold anything, by group and then by key, each entered for its visit.
   *
   * @param visitor says whether to go on
   * @return the place of the key at which the visitor stopped, or null at the end
   */
  public @Nullable Cursor pass(Cursor from, Predicate<Cell> visitor) {
    return passKeys(
        from,
        key -> {
          Cell cell = cell(key.word, key.longKey);
          enter(cell);
          boolean goOn = cell.isEmpty() || visitor.test(cell);
          leave(cell);
          return goOn;
        });
  }

  /**
   * As {@link #pass}, writing each cell whole until the log has a size. What is spilled stays so.
   */
  @Nullable Cursor rewrite(Cursor from, long untilBytes) {
    return passKeys(
        from,
        key -> {
          long hash = Keys.hash(key.word);
          Cell cell = tableOf(hash).get(hash, key.word, key.longKey);
          byte[] spilled =
              cell == null || cell.unloaded ? requireNonNull(spill).get(rowOf(key)) : null;
          if (spilled != null) {
            changes.addWhole(key, spilled);
          } else if (cell != null && !cell.isEmpty()) {
            changes.encodeWhole(cell, false);
          }
          return changes.encodedBytes() < untilBytes;
        });
  }

  private @Nullable Cursor passKeys(Cursor from, Predicate<Cell> goOn) {
    Cursor at = from.group() < residence.first() ? new Cursor(residence.first(), null) : from;
    while (at.group() < residence.end()) {
      Cell[] page = keysAfter(at).toArray(new Cell[0]);
      for (int i = 0; i < page.length; i++) {
        prefetch.ahead(page, i);
        Cell key = page[i];
        if (!goOn.test(key)) {
          return new Cursor(at.group(), key.key());
        }
      }
      at =
          page.length < KEYS_PER_PAGE
              ? new Cursor(at.group() + 1, null)
              : new Cursor(at.group(), page[page.length - 1].key());
    }
    return null;
  }

  /** About how much heap all cells would take. One may weigh more when loaded than when spilled. */
  long totalWeight() {
    return weight + Math.max(0, spilledWeight);
  }

  /** Whether all cells are in memory, and take no more than about this much of it. */
  boolean weighAtMost(long bytes) {
    return spill == null && weight <= bytes;
  }

  void close() {
    share.close();
    if (spill != null) {
      spill.close();
    }
  }

  /** The next keys of one group, in order. The cells here only carry the keys. */
  private List<Cell> keysAfter(Cursor at) {
    CellTable table = tables[at.group() - residence.first()];
    List<Cell> keys = table.cells();
    if (at.key() != null) {
      Cell last = carrier(at.key());
      keys.removeIf(cell -> cell.compareTo(last) <= 0);
    }
    if (spill != null) {
      int limit = keys.size() + KEYS_PER_PAGE;
      spill.scan(
          at.firstRow(),
          new Cursor(at.group() + 1, null).firstRow(),
          row -> {
            Cell key = carrier(Cursor.keyOf(row));
            if (groupOf(key.word) != at.group()) {
              throw SpillDamage.of("a key is in another group", null);
            }
            if (table.get(Keys.hash(key.word), key.word, key.longKey) == null) {
              keys.add(key);
            }
            return keys.size() < limit;
          });
    }
    Collections.sort(keys);
    return keys.subList(0, Math.min(keys.size(), KEYS_PER_PAGE));
  }

  private static Cell carrier(byte[] key) {
    return new Cell(Keys.word(key, key.length), key, 0);
  }

  /** Queues the cell's timers, frees its empty slots, and weighs it. */
  private void settle(Cell cell) {
    long cellWeight =
        CELL_OVERHEAD_BYTES
            + (long) Long.BYTES * flatWords
            + (cell.longKey == null ? 0 : cell.longKey.length);
    for (Slot slot : slots) {
      Object content = cell.slots[slot.index];
      if (content == null) {
        continue;
      }
      if (slot.shape == StateKind.Shape.TIMERS) {
        requireNonNull(timers[slot.index]).update((TimerContent) content);
      }
      if (slot.shape != StateKind.Shape.VALUE && ((Collected) content).size() == 0) {
        cell.slots[slot.index] = null;
      } else {
        cellWeight += slot.weigh(content);
      }
    }
    weight -= cell.weight;
    cell.weight = (int) Math.min(cellWeight, Integer.MAX_VALUE);
    weight += cell.weight;
    cell.unsettled = false;
  }

  private void load(Cell cell) {
    SpillStore store = requireNonNull(spill);
    cell.unloaded = false;
    byte[] stored = store.get(rowOf(cell));
    if (stored != null) {
      try {
        Decoder in = new Decoder(stored);
        format.read(cell, false, in);
        Damage.expectEnd(in);
      } catch (CodecException e) {
        throw SpillDamage.of(Damage.reasonOf(e), e);
      }
      cell.inLedger = true;
      cell.inSpill = true;
      cell.spillIsCurrent = true;
      forEachTimers(cell, (index, content) -> index.unspill(content, store));
      settle(cell);
      spilledWeight -= cell.weight;
    }
  }

  /**
   * Spills a tenth of the budget, giving each cell that was used since the last round a reprieve.
   * Those with an entity go last, since another would be started in its place.
   */
  private void evict() {
    changes.encodeNoted(this::encoded);
    long target = limit / 10 * 9;
    for (int step = 0; step < 3 * tables.length && weight > target; step++) {
      evictionHand = (evictionHand + 1) % tables.length;
      for (Cell cell : tables[evictionHand].cells()) {
        if (!cell.recentlyUsed
            && !cell.awaitsRun
            && (cell.entity == null || step >= 2 * tables.length)) {
          spill(cell);
        }
        cell.recentlyUsed = false;
      }
    }
    pinnedUpTo = weight > limit ? weight + weight / 10 : 0;
  }

  private void spill(Cell cell) {
    if (cell.entity != null) {
      passivate.accept(cell);
    }
    if (!cell.isEmpty()) {
      if (spill == null) {
        spill = residence.spill().get();
        spilledKeys = new SpilledKeys(limit);
      }
      requireNonNull(spilledKeys).add(Keys.hash(cell.word));
      SpillStore store = spill;
      if (!cell.spillIsCurrent) {
        scratch.reset();
        format.writeAll(cell, false, scratch);
        store.put(rowOf(cell), scratch.toByteArray());
      }
      forEachTimers(cell, (index, content) -> index.spill(content, store));
      spilledWeight += cell.weight;
    }
    remove(cell);
  }

  private void remove(Cell cell) {
    if (cell.inSpill && cell.isEmpty()) {
      requireNonNull(spill).delete(rowOf(cell));
    }
    tableOf(Keys.hash(cell.word)).remove(cell);
    weight -= cell.weight;
    absentChangedIn = Math.max(absentChangedIn, lastChangeOf(cell));
  }

  private void forEachTimers(Cell cell, BiConsumer<TimerIndex, TimerContent> action) {
    for (int slot = 0; slot < cell.slots.length; slot++) {
      if (cell.slots[slot] instanceof TimerContent content) {
        action.accept(requireNonNull(timers[slot]), content);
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

  private byte[] rowOf(Cell cell) {
    return Cursor.rowOf(groupOf(cell.word), cell.key());
  }

  private int groupOf(long word) {
    return residence.groups().groupOf(Keys.hash(word));
  }

  private CellTable tableOf(long hash) {
    return tables[residence.groups().groupOf(hash) - residence.first()];
  }
}
