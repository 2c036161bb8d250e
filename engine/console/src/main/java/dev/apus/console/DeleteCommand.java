package dev.apus.console;

import dev.apus.console.ControlProtocol.Edit;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code delete}: deletes one key's state, as a committed and logged change. */
@Command(
    name = "delete",
    description = "Delete one key's state in a running job.",
    sortOptions = false)
final class DeleteCommand implements Runnable {
  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Mixin private KeyOfState target = new KeyOfState();

  private final Invocation invocation;

  DeleteCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    try (LocalNodes nodes = stored.running(invocation)) {
      nodes.ask(new Edit(target.state, target.key, Optional.empty()));
    }
  }
}
