package dev.apus.internal.sql.logical;

/** A construct that cannot be run. The front end adds where it stands in the query. */
public final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String keyword;

  /** The keyword is the word of the query's text that begins the construct. */
  public Unsupported(String keyword, String message) {
    super(message);
    this.keyword = keyword;
  }

  public static Unsupported construct(String name) {
    return new Unsupported(name, name + " is not supported.");
  }

  public String keyword() {
    return keyword;
  }
}
