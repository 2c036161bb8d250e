package dev.apus.console;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code reset-sink}: lets sinks go on with destinations that do not agree with the journal. */
@Command(
    name = "reset-sink",
    description =
        "Let sinks of a stopped job go on with their destinations as they are. Results may then be missing or repeated.",
    sortOptions = false)
final class ResetSinkCommand implements Runnable {
  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Parameters(arity = "1..*", paramLabel = "SINK", description = "The sinks' step names.")
  private List<String> sinks = new ArrayList<>();

  private final Invocation invocation;

  ResetSinkCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    stored.change(
        (engine, job) -> {
          for (String sink : sinks) {
            engine.resetSink(job, sink);
            invocation.messages().printf("Sink '%s' of job '%s' is reset.%n", sink, job);
          }
        });
  }
}
