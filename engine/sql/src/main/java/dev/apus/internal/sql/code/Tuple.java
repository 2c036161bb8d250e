package dev.apus.internal.sql.code;

import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A row between two steps, or in state. Each {@link TupleClass} has a subclass with a field for
 * each column. Equality leaves the weight out. Only the step that made a tuple may still change it.
 */
public abstract class Tuple {
  /** How many times the row is added, or taken back if it is negative. */
  public long weight = 1;

  /** A column's value, as its type {@linkplain SqlType#storage holds it}. */
  public abstract @Nullable Object get(int column);

  /** It is 0 for a null, and 1 for true. */
  public abstract long getLong(int column);

  public final void addWeight(long added) {
    weight += added;
  }

  protected abstract void set(int column, @Nullable Object value);

  /** A hash of so many columns from the first. */
  public abstract int hashOfFirst(int count);

  /** Whether another of the same class has the same values in so many columns from the first. */
  public abstract boolean agreesInFirst(int count, Tuple other);

  /** Writes the columns. */
  public abstract void write(Encoder out);

  protected abstract void read(Decoder in);

  /** A new one of the same class. */
  protected abstract Tuple blank();

  @Override
  public abstract boolean equals(@Nullable Object other);

  @Override
  public abstract int hashCode();
}
