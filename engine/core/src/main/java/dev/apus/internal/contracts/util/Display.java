package dev.apus.internal.contracts.util;

import java.util.Arrays;

/** Users' values in errors and dead letters. */
public final class Display {
  public static final int MAX_CHARS = 1000;

  private Display() {}

  public static String of(Object value) {
    String wrapped = Arrays.deepToString(new Object[] {value});
    return cut(wrapped.substring(1, wrapped.length() - 1));
  }

  /** Never parts a surrogate pair, since half of one cannot be written as UTF-8. */
  public static String cut(String text) {
    int most = MAX_CHARS;
    if (text.length() <= most) {
      return text;
    }
    return text.substring(0, Character.isHighSurrogate(text.charAt(most - 1)) ? most - 1 : most);
  }

  public static String damageAt(int position, String problem) {
    return "Damaged data at byte " + position + ": " + of(problem);
  }
}
