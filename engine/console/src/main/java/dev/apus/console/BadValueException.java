package dev.apus.console;

/** A text is not a value of its type. The message is a clause, for the caller's sentence. */
final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_CHARS = 60;

  BadValueException(String clause) {
    super(clause);
  }

  /** A user's text in quotes, short and on one line. */
  static String quoted(String text) {
    String start = text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text;
    return "'" + start.replaceAll("\\p{Cc}", " ") + "'";
  }
}
