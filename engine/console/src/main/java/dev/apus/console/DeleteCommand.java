package dev.apus.console;

import dev.apus.console.ControlProtocol.Edit;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code delete}: deletes one key's state, as a committed and logged change. */
@Command(
    name = "delete",
    description = "Delete one key's state in a running job.",
    sortOptions = false)
final class DeleteCommand implements Runnable {
  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Parameters(index = "0", paramLabel = "STEP/STATE", description = "The step and its state.")
  private String state = "";

  @Parameters(
      index = "1",
      paramLabel = "KEY",
      converter = Converters.IntactText.class,
      description = "The key. Put -- first if it begins with a dash.")
  private String key = "";

  private final Invocation invocation;

  DeleteCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    try (LocalNodes nodes = stored.running(invocation)) {
      nodes.ask(new Edit(state, key, Optional.empty()));
    }
  }
}
