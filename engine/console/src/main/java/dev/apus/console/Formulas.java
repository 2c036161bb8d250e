package dev.apus.console;

import java.util.regex.Pattern;

/** Keeps a spreadsheet from running a job's keys and values. */
final class Formulas {
  /** What it would take for a formula: a sign that does not begin a plain number. */
  private static final Pattern FORMULA =
      Pattern.compile("(?!-(\\d+(\\.\\d+)?(E[-+]?\\d+)?|Infinity)\\z)[-=+@\t\r\n]");

  private Formulas() {}

  static String neutralised(String cell) {
    return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }
}
