package dev.apus.console;

import dev.apus.Engine;
import dev.apus.Pipeline;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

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
  private final List<Supplier<? extends ConsoleJob>> commands = new ArrayList<>();
  private String description = "Runs exactly-once stream jobs.";

  private JobConsole(String program) {
    this.program = program;
  }

  /** Begins a command line, under the name that users type to start it. */
  public static JobConsole named(String program) {
    return new JobConsole(program);
  }

  /**
   * The pipeline that a job defines with these options of its own, for a test that replaces its
   * sources and sinks. Nothing is read or written; {@link JobSetup} has the steps' names.
   *
   * @throws CommandLine.ParameterException if the options are wrong
   */
  public static Pipeline pipelineOf(ConsoleJob job, String... options) {
    CommandLine line = withSyntax(new CommandLine(job));
    line.parseArgs(options);
    CommandSpec spec = line.getCommandSpec();
    Pipeline pipeline = Pipeline.named(spec.name());
    job.define(JobSetup.withoutInput(spec, pipeline, new RunOptions()));

    return pipeline;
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
   * Adds a job as a command of its own, beside {@code run}. It names its inputs itself, so it has
   * the options of {@code run} but for {@code --input} and those that repair or replay a job.
   */
  public JobConsole withCommand(Supplier<? extends ConsoleJob> job) {
    commands.add(job);
    return this;
  }

  /**
   * Takes over SIGTERM and SIGINT, carries out a command, and ends the JVM with status 0 (done or
   * stopped cleanly), 1 (failed) or 2 (wrong usage). Call it early: until then a signal kills.
   */
  public void runAndExit(String... arguments) {
    if (isRun(arguments) || (jobs.isEmpty() && !commands.isEmpty())) {
      Engine.preload();
    }
    // System.out would hide a failure to write the results.
    Invocation invocation =
        new Invocation(new FileOutputStream(FileDescriptor.out), System.err, System.getenv());
    StopSignals.deliverTo(invocation);
    System.exit(execute(invocation, arguments));
  }

  /**
   * Carries out a command within this process, as a test does, and returns its exit status. No
   * signal reaches it.
   */
  public int execute(
      OutputStream out, OutputStream err, Map<String, String> environment, String... arguments) {
    return execute(new Invocation(out, err, environment), arguments);
  }

  int execute(Invocation invocation, String... arguments) {
    MainCommand main = new MainCommand();
    PrintWriter err = invocation.messageWriter();
    // A job's class can fail before the arguments are parsed.
    ErrorReporter errors =
        new ErrorReporter(
            err, () -> main.isVerbose() || List.of(arguments).contains(MainCommand.VERBOSE));
    try (invocation) {
      CommandLine line = new CommandLine(main).setCommandName(program);
      line.getCommandSpec().usageMessage().description(description);
      commandsFor(arguments, invocation).forEach(line::addSubcommand);
      return withSyntax(line)
          .setOut(invocation.helpWriter())
          .setErr(err)
          .setParameterExceptionHandler((mistake, given) -> errors.wrongUsage(mistake))
          .setExecutionExceptionHandler((failure, command, given) -> errors.failed(failure))
          .execute(arguments);
    } catch (RuntimeException | Error failure) {
      return errors.failed(failure);
    }
  }

  /** Building all commands for all jobs is slow, and running one job needs only its own. */
  private List<CommandLine> commandsFor(String[] arguments, Invocation invocation) {
    if (arguments.length > 1 && isRun(arguments)) {
      for (Supplier<? extends ConsoleJob> supplier : jobs) {
        ConsoleJob job = supplier.get();
        Command command = job.getClass().getAnnotation(Command.class);
        if (command != null && command.name().equals(arguments[1])) {
          return List.of(RunCommand.forEach(List.of(() -> job), invocation));
        }
      }
    }
    List<CommandLine> own =
        commands.stream().map(job -> RunCommand.standalone(job.get(), invocation)).toList();
    boolean isOwn =
        arguments.length > 0
            && own.stream().anyMatch(one -> one.getCommandName().equals(arguments[0]));
    return isOwn
        ? own
        : Stream.concat(own.stream(), standardCommands(invocation).stream()).toList();
  }

  private List<CommandLine> standardCommands(Invocation invocation) {
    return List.of(
        RunCommand.forEach(jobs, invocation),
        RunCommand.replayForEach(jobs, invocation),
        DescribeCommand.forEach(jobs, invocation),
        new CommandLine(new StateCommand(invocation)),
        new CommandLine(new JournalCommand(invocation)),
        new CommandLine(new MoveCommand(invocation)),
        new CommandLine(new ResetSinkCommand(invocation)),
        new CommandLine(new BackupCommand(invocation)),
        new CommandLine(new RestoreCommand(invocation)),
        new CommandLine(new UpgradeCommand(invocation)),
        new CommandLine(new RescaleCommand(invocation)),
        new CommandLine(new SetCommand(invocation)),
        new CommandLine(new DeleteCommand(invocation)),
        new CommandLine(new EditsCommand(invocation)),
        new CommandLine(new AffectedCommand(invocation)));
  }

  private static boolean isRun(String[] arguments) {
    return arguments.length > 0 && arguments[0].equals(RunCommand.NAME);
  }

  private static CommandLine withSyntax(CommandLine line) {
    return line.registerConverter(Duration.class, Converters::duration)
        .registerConverter(ZoneId.class, Converters::zone)
        // A column may well be called @timestamp.
        .setExpandAtFiles(false);
  }
}
