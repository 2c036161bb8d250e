package dev.apus.console;

import dev.apus.console.ControlProtocol.Rescale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code rescale}: gives a running job another parallelism. */
@Command(
    name = "rescale",
    description = "Change the parallelism of a running job.",
    sortOptions = false)
final class RescaleCommand implements Runnable {
  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Option(
      names = "--parallelism",
      paramLabel = "N",
      required = true,
      converter = Converters.PositiveCount.class,
      description = "Subtasks for each step.")
  private int parallelism;

  private final Invocation invocation;

  RescaleCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    try (LocalNodes nodes = stored.running(invocation)) {
      nodes.ask(new Rescale(parallelism));
    }
  }
}
