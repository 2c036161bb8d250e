package dev.apus.console;

import dev.apus.ApusException;
import java.io.PrintWriter;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into sentences and an exit status. */
final class Errors {
  private final BooleanSupplier verbose;

  Errors(BooleanSupplier verbose) {
    this.verbose = verbose;
  }

  int wrongUsage(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    PrintWriter err = command.getErr();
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

  int failed(Exception failure, CommandLine command) {
    PrintWriter err = command.getErr();
    if (failure instanceof ApusException) {
      err.println(failure.getMessage());
    } else {
      err.println("The command failed with " + failure + ". Add --verbose to see where.");
    }
    if (verbose.getAsBoolean()) {
      failure.printStackTrace(err);
    }
    return ExitCode.SOFTWARE;
  }
}
