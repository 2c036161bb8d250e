package dev.apus.console;

import dev.apus.console.ControlProtocol.Edit;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code set}: replaces one key's state, as a committed and logged change. */
@Command(
    name = "set",
    description = "Replace one key's state in a running job.",
    sortOptions = false)
final class SetCommand implements Runnable {
  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Mixin private KeyOfState target = new KeyOfState();

  @Parameters(
      index = "2",
      paramLabel = "VALUE",
      converter = IntactText.class,
      description = "As the command 'state' shows it, or as JSON. Plain text needs no quotes.")
  private String value = "";

  private final Invocation invocation;

  SetCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    try (LocalNodes nodes = stored.running(invocation)) {
      nodes.ask(new Edit(target.state, target.key, Optional.of(value)));
    }
  }
}
