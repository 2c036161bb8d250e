package dev.apus.samples.sql;

import dev.apus.console.JobConsole;
import dev.apus.sqlconsole.SqlCommand;

/**
 * What {@code ./apus sql} starts. It has a class path of its own, so the other commands have no
 * Calcite on theirs.
 */
public final class SqlMain {
  private SqlMain() {}

  public static void main(String[] arguments) {
    JobConsole.named("apus").withCommand(SqlCommand::new).runAndExit(arguments);
  }
}
