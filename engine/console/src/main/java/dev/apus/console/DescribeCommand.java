package dev.apus.console;

import dev.apus.Pipeline;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code describe JOB}: prints a job's plan, without reading or storing anything. */
@Command(abbreviateSynopsis = true)
final class DescribeCommand implements Runnable {
  @Command(
      name = "describe",
      description = "Show a job's steps, how they are fused, and their state.",
      synopsisSubcommandLabel = "JOB")
  private static final class Group {}

  @Option(names = "--mermaid", description = "Print a Mermaid flowchart instead of text.")
  private boolean mermaid;

  private final ConsoleJob definition;
  private final Invocation invocation;
  private final CommandSpec spec;

  private DescribeCommand(ConsoleJob definition, Invocation invocation) {
    this.definition = definition;
    this.invocation = invocation;
    spec =
        CommandSpec.forAnnotatedObject(this)
            .addMixin("job", CommandSpec.forAnnotatedObject(definition));
  }

  /** The command {@code describe}, with a subcommand for each job. */
  static CommandLine forEach(List<Supplier<? extends ConsoleJob>> jobs, Invocation invocation) {
    CommandLine group = new CommandLine(new Group());
    jobs.forEach(job -> group.addSubcommand(new DescribeCommand(job.get(), invocation).spec));
    return group;
  }

  @Override
  public void run() {
    Pipeline pipeline = Pipeline.named(spec.name());
    definition.define(JobSetup.withoutInput(spec, pipeline, new RunOptions()));

    invocation.print(mermaid ? pipeline.describeAsMermaid() : pipeline.describe());
  }
}
