package dev.apus.console;

import java.util.List;
import org.jline.utils.Signals;
import picocli.CommandLine.ExitCode;

/**
 * Makes the first SIGTERM or Ctrl-C a request to stop, and the second the end of the process. A
 * shutdown hook would not do, since it never learns of the second.
 */
final class StopSignals {
  private StopSignals() {}

  static void deliverTo(Invocation invocation) {
    for (String signal : List.of("TERM", "INT")) {
      Signals.register(signal, () -> stop(invocation));
    }
  }

  private static void stop(Invocation invocation) {
    if (invocation.requestStop()) {
      invocation.messages().println("Stopping cleanly. Interrupt again to exit at once.");
    } else {
      invocation.messages().println("Exiting at once.");
      invocation.close();
      Runtime.getRuntime().halt(ExitCode.SOFTWARE);
    }
  }
}
