package dev.apus.internal.text;

import dev.apus.BadRecord;
import java.util.Arrays;

/** Users' values in errors and dead letters. */
public final class Shown {
  private Shown() {}

  public static String of(Object value) {
    String wrapped = Arrays.deepToString(new Object[] {value});
    int end = Math.min(wrapped.length() - 1, 1 + BadRecord.MAX_TEXT);
    return wrapped.substring(1, end);
  }
}
