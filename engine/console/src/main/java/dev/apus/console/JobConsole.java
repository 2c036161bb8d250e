package dev.apus.console;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;

/**
 * An application's command line.
 *
 * <pre>{@code
 * public static void main(String[] arguments) {
 *   JobConsole.named("meters").with(DailyTotals::new).runAndExit(arguments);
 * }
 * }</pre>
 */
public final class JobConsole {
  private final String program;
  private final List<Supplier<? extends ConsoleJob>> jobs = new ArrayList<>();
  private String description = "Runs exactly-once stream jobs.";

  private JobConsole(String program) {
    this.program = program;
  }

  /** Begins a command line, under the name that users type to start it. */
  public static JobConsole named(String program) {
    return new JobConsole(program);
  }

  /** Sets the text that opens {@code --help}. */
  public JobConsole describedAs(String description) {
    this.description = description;
    return this;
  }

  /** Adds a job. Each command that takes a job gets an instance of its own. */
  public JobConsole with(Supplier<? extends ConsoleJob> job) {
    jobs.add(job);
    return this;
  }

  /**
   * Takes over SIGTERM and SIGINT, carries out a command, and ends the JVM with status 0 (done or
   * stopped cleanly), 1 (failed) or 2 (wrong usage). Call it early: until then a signal kills.
   */
  public void runAndExit(String... arguments) {
    // System.out would hide a failure to write the results.
    Invocation invocation = new Invocation(new FileOutputStream(FileDescriptor.out), System.err);
    StopSignals.deliverTo(invocation);
    System.exit(execute(invocation, arguments));
  }

  int execute(Invocation invocation, String... arguments) {
    MainCommand main = new MainCommand();
    CommandLine line = new CommandLine(main).setCommandName(program);
    line.getCommandSpec().usageMessage().description(description);
    line.addSubcommand(RunCommand.forEach(jobs, invocation));
    line.addSubcommand(DescribeCommand.forEach(jobs, invocation));
    line.addSubcommand(new JournalCommand(invocation));

    Errors errors = new Errors(main::isVerbose);
    try (invocation) {
      return line.setOut(invocation.helpWriter())
          .setErr(invocation.messageWriter())
          .registerConverter(Duration.class, Converters::duration)
          .registerConverter(ZoneId.class, Converters::zone)
          // A column may well be called @timestamp.
          .setExpandAtFiles(false)
          .setParameterExceptionHandler((mistake, given) -> errors.wrongUsage(mistake))
          .setExecutionExceptionHandler(
              (failure, command, given) -> errors.failed(failure, command))
          .execute(arguments);
    }
  }
}
