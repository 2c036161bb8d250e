package dev.apus.console;

import dev.apus.console.ControlProtocol.Upgrade;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code upgrade}: switches a cluster's job to another build. */
@Command(
    name = "upgrade",
    description = "Have a build that stands by take a running job over.",
    sortOptions = false)
final class UpgradeCommand implements Runnable {
  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  // Required, since a build that was replaced stands by too, and a repeat must not go back to it.
  @Option(
      names = "--build",
      paramLabel = "NAME",
      required = true,
      description = "The build to switch to. One of its nodes must run on this machine.")
  private String build = "";

  private final Invocation invocation;

  UpgradeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    try (LocalNodes nodes = stored.running(invocation)) {
      nodes.askBuild(build, new Upgrade());
    }
  }
}
