package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.ApusException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * What a command has of its process: two streams, variables, temporary files, and the request to
 * stop.
 */
final class Invocation implements AutoCloseable {
  private final Writer results;
  private final PrintStream messages;
  private final Map<String, String> environment;
  private final TemporaryFolders scratch = new TemporaryFolders();
  private final CompletableFuture<Boolean> stop = new CompletableFuture<>();

  Invocation(OutputStream out, OutputStream err, Map<String, String> environment) {
    this.environment = environment;
    results = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    messages = new PrintStream(err, true, UTF_8);
  }

  /** Standard output. Whoever writes to it flushes it. */
  Writer results() {
    return results;
  }

  /** Writes a short result to standard output. */
  void print(String text) {
    try {
      results.write(text);
      results.flush();
    } catch (IOException e) {
      throw new ApusException(
          "Standard output cannot be written (" + e.getMessage() + "). Send it somewhere else.", e);
    }
  }

  /** Standard error. */
  PrintStream messages() {
    return messages;
  }

  PrintWriter helpWriter() {
    return new PrintWriter(results, true);
  }

  PrintWriter messageWriter() {
    return new PrintWriter(new OutputStreamWriter(messages, UTF_8), true);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name));
  }

  TemporaryFolders scratch() {
    return scratch;
  }

  /** Asks the command to stop cleanly. Returns false if it has been asked before. */
  boolean requestStop() {
    return stop.complete(true);
  }

  /** Runs the action when a stop is requested, or now if one has been. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for the action.
  void onStop(Runnable action) {
    stop.thenRun(action);
  }

  @Override
  public void close() {
    scratch.remove();
  }
}
