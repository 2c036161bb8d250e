package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options that give a run a dashboard. None takes the token, which any user could then see. */
final class MonitorOptions {
  static final String TOKEN_VARIABLE = "APUS_DASHBOARD_TOKEN";

  /** More than any token has, so that a wrong file is refused without being read. */
  private static final int MAX_TOKEN_FILE_BYTES = 4096;

  @Option(
      names = "--dashboard",
      paramLabel = "[HOST:]PORT",
      converter = Converters.ListenAddressConverter.class,
      description =
          "Serve a live page, /metrics and /health. Port 0 is any that is free."
              + " A host beyond loopback needs a token in $"
              + TOKEN_VARIABLE
              + ".")
  private @Nullable ListenAddress address;

  @Option(
      names = "--dashboard-token-file",
      paramLabel = "FILE",
      description = "Take the dashboard's token from this file.")
  private @Nullable Path tokenFile;

  Monitor open(CommandLine command, Invocation invocation) {
    if (address == null) {
      if (tokenFile != null) {
        throw new ParameterException(command, "A token is for a dashboard. Give --dashboard.");
      }
      return Monitor.NONE;
    }
    Optional<String> token =
        tokenFile != null ? Optional.of(read(tokenFile)) : invocation.variable(TOKEN_VARIABLE);
    return DashboardMonitor.open(address, token.map(String::strip), invocation.messages());
  }

  private static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAX_TOKEN_FILE_BYTES), UTF_8);
    } catch (IOException e) {
      throw new ApusException(
          "The dashboard's token cannot be read from %s (%s). Check --dashboard-token-file."
              .formatted(file, e),
          e);
    }
  }
}
