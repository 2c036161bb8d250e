package dev.apus.internal.sql.code;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a pattern has lately made of some texts. Addresses, names and the like repeat, and are found
 * here in a fraction of the time that a match takes. It is for one thread.
 */
public final class RecentResults {
  /** What {@link #get} gives for a text that it lacks. */
  public static final Object UNKNOWN = new Object();

  private static final int MAX_TEXTS = 1 << 14;
  private static final int LONGEST = 128;

  /** Where texts do not repeat, looking for them is tried again after this many. */
  private static final int REST = 64 * MAX_TEXTS;

  private Map<String, @Nullable Object> results = new HashMap<>();
  private long hits;
  private int restLeft;

  RecentResults() {}

  public @Nullable Object get(String text) {
    if (restLeft > 0) {
      restLeft--;
      return UNKNOWN;
    }
    hits++;
    return text.length() > LONGEST ? UNKNOWN : results.getOrDefault(text, UNKNOWN);
  }

  /** Takes the result for the text that {@link #get} has last lacked. */
  public void put(String text, @Nullable Object result) {
    if (restLeft > 0) {
      return;
    }
    hits--;
    boolean isLong =
        text.length() > LONGEST || (result instanceof String made && made.length() > LONGEST);
    if (isLong) {
      return;
    }
    if (results.size() < MAX_TEXTS) {
      results.put(text, result);
    } else {
      restLeft = hits < 2 * MAX_TEXTS ? REST : 0;
      results = new HashMap<>();
      hits = 0;
    }
  }
}
