package dev.apus.internal.contracts.util;

/**
 * The one place where types are given up. The public API has checked that a stream's values fit its
 * codec and its handlers, so the runtime moves them as objects.
 */
public final class Unchecked {
  private Unchecked() {}

  /** Throws anything as it is, for code that knows more of it than a method handle says. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException unchecked(Throwable thrown) throws E {
    throw (E) thrown;
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <T> T cast(Object value) {
    return (T) value;
  }
}
