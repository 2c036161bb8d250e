package dev.apus.internal.sql.logical;

import dev.apus.internal.sql.function.TimeFunctions;
import java.math.BigInteger;

/** Hopping windows, in microseconds: one starts at the offset, and another after each slide. */
public record Grid(long slide, long size, long offset) {
  /** The end of the first window that ends after a time. */
  public long firstEndAfter(long time) {
    return TimeFunctions.nextEdge(time, slide, offset + size);
  }

  /** The length of the panes that all its windows are made of. */
  public long pane() {
    return BigInteger.valueOf(slide).gcd(BigInteger.valueOf(size)).longValue();
  }
}
