package dev.apus.internal.execution.column;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.layout.Digester;
import dev.apus.internal.contracts.layout.FlatLayout;
import dev.apus.internal.execution.state.Prefetch;
import dev.apus.internal.sharding.Values;
import org.jspecify.annotations.Nullable;

/** The values of some {@link RecordColumns}, in one form. Its owner counts the rows. */
public sealed interface ValueColumn permits WordColumn, ByteColumn, ObjectColumn {
  /** Returns null if the codec's values are best left as objects. */
  static @Nullable ValueColumn flatFor(Codec<Object> codec) {
    FlatLayout layout = FlatLayout.of(codec);
    if (layout != null) {
      return new WordColumn(layout);
    }
    return FlatLayout.isFlatOrText(codec) ? new ByteColumn(codec) : null;
  }

  static ValueColumn ofFormOf(Values batch) {
    if (batch instanceof FlatValues flat) {
      return new WordColumn(flat.layout());
    }
    return batch instanceof EncodedValues encoded
        ? new ByteColumn(encoded.codec())
        : new ObjectColumn();
  }

  Object get(int row);

  /**
   * The row must be the next. Returns false, and adds nothing, if the value cannot take this form.
   */
  boolean add(int row, Object value);

  /** Likewise. */
  boolean addAll(int row, Values batch);

  void reserve(int rows);

  void truncate(int size, int newSize);

  Values pick(Selection rows);

  /** What some rows add to a digest, which is the same in every form. */
  long sumOf(int from, int to, Digester digester);

  /** Moves each row to its place. */
  void permute(int[] places, int size);

  /** A flat column is read from one end to the other, which needs no help. */
  default void prefetch(Prefetch prefetch, int from, int to) {}
}
