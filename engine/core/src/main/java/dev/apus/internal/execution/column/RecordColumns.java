package dev.apus.internal.execution.column;

import static java.util.Objects.requireNonNull;

import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The values that one step takes or gives in a unit of work, each with its row of causes. */
public final class RecordColumns {
  private static final int INITIAL_ROWS = 16;

  /** They have a flat form for as long as all of them can take the same one. */
  public ValueColumn values;

  private final ObjectColumn objects = new ObjectColumn();

  /** The form that each unit begins with, and then those that batches have come in. */
  private final List<ValueColumn> forms = new ArrayList<>();

  public int[] causes = new int[INITIAL_ROWS];

  /** Null if nothing reads them. */
  public String @Nullable [] ids;

  public int size;
  private long forgotten;

  private int[] spareCauses = {};

  /** The batch that was added last. Keys are not copied, so only its records have theirs. */
  private Rows lastBatch = Rows.NONE;

  public RecordColumns(boolean withIds, @Nullable ValueColumn form) {
    values = form == null ? objects : form;
    forms.add(values);
    ids = withIds ? new String[INITIAL_ROWS] : null;
  }

  /** Records that are given batches, in whatever form those have. */
  public static RecordColumns ofBatches(boolean withIds) {
    return new RecordColumns(withIds, null);
  }

  /** How many the unit has had, with those that have been forgotten. */
  public long total() {
    return forgotten + size;
  }

  /** A record's place among all of the unit. */
  public long placeOf(int index) {
    return forgotten + index;
  }

  /** It may be another object each time. */
  public Object value(int index) {
    return values.get(index);
  }

  public void add(Object value, int cause) {
    if (!put(size, value)) {
      turnIntoObjects();
      objects.add(size, value);
    }
    addPacked(cause);
  }

  public boolean holdsObjects() {
    return values instanceof ObjectColumn;
  }

  /**
   * For records that {@link #holdsObjects}. Unlike {@link #add}, it stays small enough to be
   * inlined whatever forms other records have.
   */
  public void addObject(Object value, int cause) {
    objects.add(size, value);
    addPacked(cause);
  }

  /** Adds a copy of another's record. */
  public void addFrom(RecordColumns other, int index) {
    add(other.value(index), other.causes[index]);
    if (ids != null) {
      ids[size - 1] = other.id(index);
    }
  }

  /** Adds a record whose value is in its column already. */
  public void addPacked(int cause) {
    if (size == causes.length) {
      grow(size + 1);
    }
    causes[size++] = cause;
  }

  /** Makes room for so many more. */
  public void reserve(int rows) {
    if (size + rows > causes.length) {
      grow(size + rows);
    }
    values.reserve(size + rows);
  }

  /** Null unless the values are words. */
  public @Nullable FlatLayout layout() {
    return values instanceof WordColumn column ? column.layout : null;
  }

  /** The column of flat values, with room for so many rows. See {@link #adopt}. */
  public long[] wordsFor(int rows) {
    return ((WordColumn) values).wordsFor(rows);
  }

  /** Puts a value in the next row of the column. See {@link #adopt}. */
  public boolean put(int row, Object value) {
    // The test spares the most common form a call that has met all the others.
    return values instanceof ObjectColumn column ? column.add(row, value) : values.add(row, value);
  }

  /** Adds so many records whose values are in their column already, with consecutive causes. */
  public void adopt(int count, int firstCause) {
    if (size + count > causes.length) {
      grow(size + count);
    }
    int[] column = causes;
    for (int i = size, end = size + count, offset = firstCause - size; i < end; i++) {
      column[i] = offset + i;
    }
    size += count;
  }

  /** Sets the id of the record added last, if ids are kept. */
  public void identify(Supplier<String> id) {
    if (ids != null) {
      ids[size - 1] = id.get();
    }
  }

  public void addAll(Rows rows, int firstCause) {
    addValues(rows.values());
    adopt(rows.size(), firstCause);
    if (ids != null && rows.size() > 0) {
      System.arraycopy(requireNonNull(rows.ids()), 0, ids, size - rows.size(), rows.size());
    }
    lastBatch = rows;
  }

  public boolean hasKey(int index) {
    return requireNonNull(lastBatch.keys())[rowInLastBatch(index)] != KeyWords.NULL;
  }

  public byte[] keyOf(int index) {
    int row = rowInLastBatch(index);
    byte[][] longKeys = lastBatch.longKeys();
    return KeyWords.bytes(
        requireNonNull(lastBatch.keys())[row], longKeys == null ? null : longKeys[row]);
  }

  /** Moves a record down, to close the gap that a removed one has left. */
  public void move(int from, int to) {
    turnIntoObjects();
    objects.move(from, to);
    causes[to] = causes[from];
    if (ids != null) {
      ids[to] = ids[from];
    }
  }

  /** Moves each record to its place, so that they can be taken from first to last. */
  public void permute(int[] places) {
    values.permute(places, size);
    int[] permuted = spareCauses.length == causes.length ? spareCauses : new int[causes.length];
    for (int i = 0; i < size; i++) {
      permuted[places[i]] = causes[i];
    }
    spareCauses = causes;
    causes = permuted;
    if (ids != null) {
      String[] before = Arrays.copyOf(ids, size);
      for (int i = 0; i < size; i++) {
        ids[places[i]] = before[i];
      }
    }
    lastBatch = Rows.NONE;
  }

  /** Lets go of records that have been dealt with, while their unit goes on. */
  public void forget() {
    forgotten += size;
    truncate(0);
  }

  /** Ends the unit. */
  public void clear() {
    if (size > 0) {
      // A column shrinks only while it is used.
      forms.subList(1, forms.size()).removeIf(form -> !form.equals(values));
    }
    truncate(0);
    forgotten = 0;
  }

  public void truncate(int newSize) {
    values.truncate(size, newSize);
    values = newSize == 0 ? forms.get(0) : values;
    size = newSize;
    lastBatch = Rows.NONE;
  }

  /** Empty where ids are not kept. */
  public String id(int index) {
    return ids == null ? "" : ids[index];
  }

  private void addValues(Values batch) {
    if (batch.size() == 0 || values.addAll(size, batch)) {
      return;
    }
    if (size > 0) {
      turnIntoObjects();
      for (int i = 0; i < batch.size(); i++) {
        objects.add(size + i, batch.get(i));
      }
      return;
    }
    for (ValueColumn form : forms) {
      if (form.addAll(0, batch)) {
        values = form;
        return;
      }
    }
    forms.add(ValueColumn.ofFormOf(batch));
    addValues(batch);
  }

  private void turnIntoObjects() {
    if (!objects.equals(values)) {
      for (int row = 0; row < size; row++) {
        objects.add(row, values.get(row));
      }
      values.truncate(size, 0);
      values = objects;
    }
  }

  private int rowInLastBatch(int index) {
    return index - (size - lastBatch.size());
  }

  private void grow(int rows) {
    int capacity = Math.max(rows, 2 * causes.length);
    causes = Arrays.copyOf(causes, capacity);
    ids = ids == null ? null : Arrays.copyOf(ids, capacity);
  }
}
