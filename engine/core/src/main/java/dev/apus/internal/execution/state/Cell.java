package dev.apus.internal.execution.state;

import dev.apus.internal.sharding.KeyWords;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The state and timers of one key, or a subtask's operator state. They lie in a row of a {@link
 * RowPage}, and this only points there: it is made when it is needed, and is of no use once its row
 * has been {@linkplain #vacate vacated}. One that is {@linkplain #moveTo moved} from row to row
 * must not be kept.
 *
 * <p>Besides its slots a row has the few fields that the turn, the store and the key's entity keep
 * for it, which saves each of them a lookup.
 */
public final class Cell {
  /** The key has a run in the current turn that has yet to be taken. */
  public static final int AWAITS_RUN = 1;

  /** The slots have yet to be fetched from the spill store. */
  public static final int UNLOADED = 1 << 1;

  /** The ledger may hold something for this key. */
  public static final int IN_LEDGER = 1 << 2;

  /** The spill store has a copy. */
  public static final int IN_SPILL = 1 << 3;

  public static final int SPILL_IS_CURRENT = 1 << 4;

  /** More than a value has changed since the cell was weighed and its timers were queued. */
  public static final int UNSETTLED = 1 << 5;

  public static final int LISTED_AS_CHANGED = 1 << 6;
  public static final int RECENTLY_USED = 1 << 7;
  public static final int HAS_ENTITY = 1 << 8;

  /** The words of a row: these, and then the values of the slots that are flat. */
  public static final int HEADER_WORDS = 4;

  private static final int KEY = 0;

  /** From the lowest bit: the flags, the low bits of an epoch, and in the top half the weight. */
  private static final int STATUS = 1;

  /** A bit for each slot that has changed since the cell was last encoded for the ledger. */
  private static final int CHANGED = 2;

  /** A bit for each slot that is not empty, which spares a look at those that are no words. */
  private static final int PRESENT = 3;

  private static final int FLAG_BITS = 9;
  private static final long EPOCH_MASK = (1L << (Integer.SIZE - FLAG_BITS)) - 1;

  /** Its place among all the rows of its subtask. */
  public int number;

  RowPage page;
  long[] words;

  /** Where in the words its row begins. */
  int at;

  public Cell(RowPage page, int number) {
    moveTo(page, number);
  }

  public void moveTo(RowPage other, int otherNumber) {
    page = other;
    number = otherNumber;
    words = other.words;
    at = other.rowOf(otherNumber) * other.width;
  }

  public void moveTo(Cell other) {
    moveTo(other.page, other.number);
  }

  public Cell copy() {
    return new Cell(page, number);
  }

  /** A cell with no key, in a page of its own. */
  public static Cell ofOperator(int slots) {
    return new Cell(new RowPage(1, 0, slots), 0);
  }

  /** Gives a vacant row its key. */
  public void occupy(long word, byte @Nullable [] longKey) {
    words[at + KEY] = word;
    words[at + STATUS] = UNSETTLED;
    if (KeyWords.isLong(word)) {
      page.setLongKey(row(), longKey);
    }
  }

  public void vacate() {
    if (KeyWords.isLong(word())) {
      page.setLongKey(row(), null);
    }
    clear();
    Arrays.fill(words, at, at + HEADER_WORDS, 0);
  }

  /** The key, see {@link KeyWords}. */
  public long word() {
    return words[at + KEY];
  }

  public byte @Nullable [] longKey() {
    return KeyWords.isLong(word()) ? page.longKey(row()) : null;
  }

  public byte[] key() {
    return KeyWords.bytes(word(), longKey());
  }

  public boolean hasKey(long word, byte @Nullable [] longKey) {
    return word() == word
        && (!KeyWords.isLong(word) || Arrays.equals(page.longKey(row()), longKey));
  }

  /** Whether it has any of some flags. */
  public boolean is(int flags) {
    return (words[at + STATUS] & flags) != 0;
  }

  /** Those of some flags that it has. */
  public int flagsOf(int flags) {
    return (int) words[at + STATUS] & flags;
  }

  public void set(int flags, boolean on) {
    words[at + STATUS] = on ? words[at + STATUS] | flags : words[at + STATUS] & ~(long) flags;
  }

  public int weight() {
    return (int) (words[at + STATUS] >>> Integer.SIZE);
  }

  public void setWeight(int bytes) {
    words[at + STATUS] = (long) bytes << Integer.SIZE | (words[at + STATUS] & 0xFFFFFFFFL);
  }

  /** When the low bits wrap around, a change can only seem later than it was. */
  public long lastChangeUpTo(long epoch) {
    return epoch - ((epoch - (words[at + STATUS] >>> FLAG_BITS)) & EPOCH_MASK);
  }

  public void setLastChange(long epoch) {
    words[at + STATUS] =
        (words[at + STATUS] & ~(EPOCH_MASK << FLAG_BITS)) | (epoch & EPOCH_MASK) << FLAG_BITS;
  }

  /** The link to the key's entity, while it has one. */
  public @Nullable Object entity() {
    return is(HAS_ENTITY) ? page.entity(row()) : null;
  }

  public void setEntity(@Nullable Object link) {
    page.setEntity(row(), link);
    set(HAS_ENTITY, link != null);
  }

  /** Whether any slot has changed since the cell was last encoded for the ledger. */
  public boolean hasChanged() {
    return words[at + CHANGED] != 0;
  }

  public boolean hasChanged(int slot) {
    return (words[at + CHANGED] & 1L << slot) != 0;
  }

  void markChanged(int slot) {
    words[at + CHANGED] |= 1L << slot;
  }

  public void forgetChanges() {
    words[at + CHANGED] = 0;
  }

  /** Takes a bit for each of some slots. */
  boolean hasValues(long slots) {
    return (words[at + PRESENT] & slots) != 0;
  }

  void setHasValues(long slots, boolean has) {
    words[at + PRESENT] = has ? words[at + PRESENT] | slots : words[at + PRESENT] & ~slots;
  }

  /** How many slots there are, as far as the last that is not flat. */
  public int slotCount() {
    return page.slotsPerRow;
  }

  /** For a {@link StateSlot} that is not flat: null, a value, or a {@link CollectionContent}. */
  public @Nullable Object content(int slot) {
    return hasValues(1L << slot & page.slotsWithContent) ? page.slots[firstSlot() + slot] : null;
  }

  public void setContent(int slot, @Nullable Object content) {
    setHasValues(1L << slot, content != null);
    page.setContent(row(), slot, content);
  }

  /** Empties every slot. */
  public void clear() {
    if (hasValues(page.slotsWithContent)) {
      Arrays.fill(page.slots, firstSlot(), firstSlot() + slotCount(), null);
    }
    words[at + PRESENT] = 0;
  }

  public boolean isEmpty() {
    return words[at + PRESENT] == 0;
  }

  private int row() {
    return page.rowOf(number);
  }

  private int firstSlot() {
    return row() * page.slotsPerRow;
  }
}
