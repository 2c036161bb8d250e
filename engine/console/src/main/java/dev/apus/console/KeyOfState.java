package dev.apus.console;

import picocli.CommandLine.Parameters;

/** The parameters that name one key's state. */
final class KeyOfState {
  @Parameters(index = "0", paramLabel = "STEP/STATE", description = "The step and its state.")
  String state = "";

  @Parameters(
      index = "1",
      paramLabel = "KEY",
      converter = IntactText.class,
      description = "The key. Put -- first if it begins with a dash.")
  String key = "";
}
