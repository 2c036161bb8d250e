package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a command needs to know of terminals. Java can tell of neither stream alone. */
final class Terminals {
  /** In characters. */
  record Size(int rows, int columns) {}

  private static final Size USUAL = new Size(24, 80);
  private static final Pattern ROWS_AND_COLUMNS = Pattern.compile("(\\d+) (\\d+)");

  /** What a terminal would obey: controls but for line ends and tabs, and changes of direction. */
  private static final Pattern COMMANDS =
      Pattern.compile("[\\p{Cc}\\u202A-\\u202E\\u2066-\\u2069&&[^\\n\\t]]");

  private Terminals() {}

  /**
   * The size of the terminal on standard error, if that is one. JLine is not asked, since it would
   * open the terminal, which resets the handler of Ctrl-C.
   */
  static Optional<Size> sizeOnStandardError() {
    try {
      Process stty =
          new ProcessBuilder("sh", "-c", "stty size <&2 2>/dev/null")
              .redirectError(Redirect.INHERIT)
              .start();
      Matcher size =
          ROWS_AND_COLUMNS.matcher(new String(stty.getInputStream().readAllBytes(), UTF_8));
      if (!size.find()) {
        return Optional.empty();
      }
      Size told = new Size(Integer.parseInt(size.group(1)), Integer.parseInt(size.group(2)));
      return Optional.of(told.columns > 1 && told.rows > 0 ? told : USUAL);
    } catch (IOException notPosix) {
      return Optional.empty();
    }
  }

  static String harmless(String text) {
    return COMMANDS.matcher(text).replaceAll("?");
  }

  /** Leaves text as it is, unless it goes to a terminal. That is asked only once it matters. */
  static UnaryOperator<String> harmlessOnStandardOutput() {
    return new UnaryOperator<>() {
      private @Nullable Boolean isTerminal;

      @Override
      public String apply(String text) {
        if (isTerminal == null && COMMANDS.matcher(text).find()) {
          isTerminal = isOnStandardOutput();
        }
        return Boolean.TRUE.equals(isTerminal) ? harmless(text) : text;
      }
    };
  }

  private static boolean isOnStandardOutput() {
    try {
      return new ProcessBuilder("sh", "-c", "test -t 1")
              .redirectOutput(Redirect.INHERIT)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException notPosix) {
      return false;
    }
  }
}
