package dev.apus.console;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code move}: takes a drained job from a state folder to a database. */
@Command(
    name = "move",
    description = "Move a drained job from --state to --journal, where a cluster can run it.",
    sortOptions = false)
final class MoveCommand implements Runnable {
  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  private final Invocation invocation;

  MoveCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    String job = stored.move();
    invocation
        .messages()
        .printf(
            "Job '%s' is in the database. Run it with --journal from now on: the folder refuses to run it.%n",
            job);
  }
}
