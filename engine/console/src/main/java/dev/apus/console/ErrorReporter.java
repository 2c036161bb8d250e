package dev.apus.console;

import dev.apus.ApusException;
import java.io.PrintWriter;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into sentences and an exit status. */
final class ErrorReporter {
  private final PrintWriter err;
  private final BooleanSupplier verbose;

  ErrorReporter(PrintWriter err, BooleanSupplier verbose) {
    this.err = err;
    this.verbose = verbose;
  }

  int wrongUsage(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    String problem = String.valueOf(mistake.getMessage());
    err.println(problem.endsWith(".") ? problem : problem + ".");
    if (command.getSubcommands().isEmpty()) {
      UnmatchedArgumentException.printSuggestions(mistake, err);
    } else {
      err.println("Choose from: " + String.join(", ", command.getSubcommands().keySet()) + ".");
    }
    err.println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return ExitCode.USAGE;
  }

  int failed(Throwable failure) {
    err.println(explain(failure));
    if (verbose.getAsBoolean()) {
      failure.printStackTrace(err);
    }
    return ExitCode.SOFTWARE;
  }

  private static String explain(Throwable failure) {
    if (failure instanceof ApusException) {
      return String.valueOf(failure.getMessage());
    }
    // Jobs declare their states and codecs as constants, and this error has no message of its own.
    if (failure instanceof ExceptionInInitializerError && failure.getCause() != null) {
      return explain(failure.getCause());
    }
    String advice =
        failure instanceof OutOfMemoryError
            ? "Give the JVM more heap, with -Xmx"
            : "Add --verbose to see where";
    return "The command failed with " + failure + ". " + advice + ".";
  }
}
