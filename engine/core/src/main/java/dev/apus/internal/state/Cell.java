package dev.apus.internal.state;

import dev.apus.internal.sharding.Keys;
import org.jspecify.annotations.Nullable;

/**
 * The state and timers of one key, or a subtask's operator state. Besides its slots it carries the
 * few fields that the turn, the store and the key's entity keep for it, which saves each of them a
 * lookup per record.
 */
public final class Cell implements Comparable<Cell> {

  /** The word of a {@link #row} that has a bit for each slot with a value there. */
  static final int PRESENT = 0;

  private static final Object[] NO_SLOTS = {};
  private static final long[] NO_ROW = new long[PRESENT + 1];

  /** The key, see {@link Keys}. */
  public final long word;

  public final byte @Nullable [] longKey;

  /**
   * The values of the slots that are flat. They change in place, so no object is left to collect.
   */
  final long[] row;

  /** For each other {@link Slot}: null, a value, or a {@link Collected}. It ends with the last. */
  public final @Nullable Object[] slots;

  /** One bit for each slot that has changed since the cell was last encoded for the ledger. */
  public long changedSlots;

  /** Whether the key has a run in the current turn that has yet to be taken. */
  public boolean awaitsRun;

  /** The link to the key's entity, while it has one. */
  public @Nullable Object entity;

  public int weight;

  /** The low bits of the last epoch that may have changed it. A long would make cells larger. */
  public int changedIn;

  /** Whether the slots have yet to be fetched from the spill store. */
  public boolean unloaded;

  /** Whether the ledger may hold something for this key. */
  public boolean inLedger;

  /** Whether the spill store has a copy, and whether that copy is still right. */
  public boolean inSpill;

  public boolean spillIsCurrent;

  /**
   * Whether more than a value has changed since the cell was weighed and its timers were queued.
   */
  public boolean unsettled = true;

  public boolean listedAsChanged;
  public boolean recentlyUsed;

  public Cell(long word, byte @Nullable [] longKey, int slots) {
    this(word, longKey, slots, 0);
  }

  public Cell(long word, byte @Nullable [] longKey, int slots, int flatWords) {
    this.word = word;
    this.longKey = longKey;
    row = flatWords == 0 ? NO_ROW : new long[PRESENT + 1 + flatWords];
    this.slots = slots == 0 ? NO_SLOTS : new Object[slots];
  }

  /** Empties every slot. */
  public void clear() {
    row[PRESENT] = 0;
    for (int slot = 0; slot < slots.length; slot++) {
      clear(slot);
    }
  }

  /** Timers are emptied rather than removed, since a queue may hold them until the cell settles. */
  void clear(int slot) {
    if (slots[slot] instanceof TimerContent timers) {
      timers.clear();
    } else {
      slots[slot] = null;
    }
  }

  public byte[] key() {
    return Keys.bytes(word, longKey);
  }

  public boolean isEmpty() {
    for (Object slot : slots) {
      if (slot != null) {
        return false;
      }
    }
    return row[PRESENT] == 0;
  }

  @Override
  public int compareTo(Cell other) {
    return Keys.compare(word, longKey, other.word, other.longKey);
  }
}
