package dev.apus.internal.contracts.util;

import dev.apus.ApusException;
import java.util.regex.Pattern;

/** The rule for names of jobs, steps, streams and state, which end up in ids and file names. */
public final class Names {
  private static final Pattern LEGAL = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,79}");

  private Names() {}

  public static String checked(String what, String name) {
    if (!LEGAL.matcher(name).matches()) {
      throw new ApusException(
          "'%s' cannot name this %s. Use up to 80 letters (A-Z), digits, '-', '_' and '.', and start with a letter or digit."
              .formatted(name, what));
    }
    return name;
  }
}
