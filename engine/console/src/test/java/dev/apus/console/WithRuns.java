package dev.apus.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test folders of its own, and runs in the background that end before those go. */
abstract class WithRuns {
  static final Duration PATIENCE = Duration.ofSeconds(60);

  record Run(
      Invocation invocation,
      ByteArrayOutputStream out,
      ByteArrayOutputStream err,
      CompletableFuture<Integer> status) {
    String messages() {
      return err.toString(UTF_8);
    }

    Execution stop() {
      invocation.requestStop();
      return new Execution(status.join(), out.toString(UTF_8), messages());
    }
  }

  @TempDir Path folder;
  Path input;
  Path state;
  Path control;
  private final List<Run> runs = new ArrayList<>();

  @BeforeEach
  void nameFolders() throws IOException {
    input = Files.createDirectory(folder.resolve("input"));
    state = folder.resolve("state");
    control = Files.createDirectory(folder.resolve("c"));
  }

  @AfterEach
  void stopRuns() {
    runs.forEach(Run::stop);
  }

  Execution command(Object... arguments) {
    return Execution.in(environment(), arguments);
  }

  Execution onState(String command, Object... more) {
    return command(joined(List.of(command, "--state", state), more));
  }

  Execution catchUp(String job, Object... more) {
    return command(
        joined(List.of("run", job, "--input", input, "--state", state, "--catch-up"), more));
  }

  /** Returns once the job can be reached. */
  Run follow(String job, Object... more) {
    Run run = start(job, more);
    await().atMost(PATIENCE).until(() -> run.status.isDone() || !sockets().isEmpty());
    assertThat(run.status).as(run.messages()).isNotDone();
    return run;
  }

  Run start(String job, Object... more) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Invocation invocation = new Invocation(out, err, environment());
    Object[] arguments =
        joined(List.of("run", job, "--input", input, "--state", state, "--follow"), more);
    CompletableFuture<Integer> status =
        CompletableFuture.supplyAsync(
            () -> Execution.execute(invocation, arguments), work -> new Thread(work).start());
    Run run = new Run(invocation, out, err, status);
    runs.add(run);
    return run;
  }

  void awaitState(String key, String value) {
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(onState("state", "--key", key).out()).contains(value));
  }

  List<Path> sockets() throws IOException {
    return controlFolder().socketsOf(ControlFolder.journalIn(state));
  }

  ControlFolder controlFolder() {
    return new ControlFolder(
        new Invocation(
            OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), environment()));
  }

  void write(String file, String csv) throws IOException {
    Files.writeString(input.resolve(file), csv);
  }

  private Map<String, String> environment() {
    return Map.of(ControlFolder.VARIABLE, control.toString());
  }

  private static Object[] joined(List<Object> first, Object... more) {
    return Stream.concat(first.stream(), Stream.of(more)).toArray();
  }
}
