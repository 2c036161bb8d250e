package dev.apus.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A job's input, state and output, and the JVMs that run samples on them. */
final class Workspace implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Path root;
  private final List<Process> processes = new ArrayList<>();

  Workspace(Path root) {
    this.root = root;
  }

  Path input() {
    return root.resolve("input");
  }

  /** Runs a sample on this workspace's folders. */
  Child start(String sample, Object... options) throws IOException {
    return launch(List.of(), onFolders(sample, options));
  }

  /** As {@link #start}, in a process to which the disk is full once a file reaches a size. */
  Child startWithFileLimit(int kibibytes, String sample, Object... options) throws IOException {
    return launch(
        List.of("bash", "-c", "ulimit -f " + kibibytes + " && exec \"$@\"", "bash"),
        onFolders(sample, options));
  }

  /**
   * As {@link #start}, on a terminal whose keyboard and screen are the child's input and output.
   */
  Child startOnTerminal(String sample, Object... options) throws IOException {
    // A build that runs in the background would pass on its deafness to Ctrl-C.
    String onTerminal =
        "SHELL=$BASH exec script -qefc \"exec env --default-signal=INT ${*@Q}\" /dev/null";
    return launch(List.of("bash", "-c", onTerminal, "bash"), onFolders(sample, options));
  }

  static boolean canMakeTerminals() throws IOException, InterruptedException {
    String probe = "script -qec 'env --default-signal=INT true' /dev/null </dev/null &>/dev/null";
    return new ProcessBuilder("bash", "-c", probe).start().waitFor() == 0;
  }

  Child startWithoutOptions(String sample) throws IOException {
    return command("run", sample);
  }

  Child command(Object... arguments) throws IOException {
    return launch(List.of(), List.of(arguments));
  }

  /** As {@link #command}, in a locale without UTF-8, and with a last argument that needs it. */
  Child commandEndingInUmlaut(Object... arguments) throws IOException {
    return launch(
        List.of("bash", "-c", "LC_ALL=C exec \"$@\" $'\\xc3\\xab'", "bash"), List.of(arguments));
  }

  /** Runs a main class on this workspace's input and output, with no state folder. */
  Child startNode(Class<?> main, String job, List<Object> options) throws IOException {
    List<Object> arguments =
        new ArrayList<>(
            List.of("run", job, "--input", input(), "--output", root.resolve("output")));
    arguments.addAll(options);
    return launch(List.of(), main, arguments);
  }

  /** The committed rows of a folder of the output, without their headers. */
  List<String> rows(String subfolder) throws IOException {
    Path folder = root.resolve("output").resolve(subfolder);
    List<String> rows = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*.csv")) {
        for (Path file : files) {
          Files.readAllLines(file).stream().skip(1).forEach(rows::add);
        }
      }
    }
    return rows;
  }

  void awaitMoreRowsThan(int count) {
    await().atMost(PATIENCE).until(() -> rows("").size() > count);
  }

  @Override
  public void close() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }

  private List<Object> onFolders(String sample, Object... options) {
    List<Object> arguments = new ArrayList<>(List.of("run", sample, "--input", input()));
    arguments.addAll(List.of("--state", root.resolve("state"), "--output", root.resolve("output")));
    arguments.addAll(Arrays.asList(options));
    return arguments;
  }

  private Child launch(List<String> wrapper, List<Object> arguments) throws IOException {
    return launch(wrapper, Main.class, arguments);
  }

  private Child launch(List<String> wrapper, Class<?> main, List<Object> arguments)
      throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(SampleJvm.command(Files.createDirectories(root.resolve("tmp")), main));
    arguments.forEach(argument -> command.add(argument.toString()));
    Path out = root.resolve(processes.size() + ".out");
    Path err = root.resolve(processes.size() + ".err");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    processes.add(process);
    return new Child(process, out, err);
  }

  record Child(Process process, Path outFile, Path errFile) {
    int status() throws InterruptedException {
      assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("exited").isTrue();
      return process.exitValue();
    }

    void assertSucceeds() throws IOException, InterruptedException {
      assertThat(status()).as(err()).isZero();
    }

    void assertFails(int status, String... words) throws IOException, InterruptedException {
      assertThat(status()).as(err()).isEqualTo(status);
      assertThat(err()).contains(words);
    }

    /** The table, with its header, of a process that must succeed. */
    List<String> table() throws IOException, InterruptedException {
      assertSucceeds();
      return Files.readAllLines(outFile);
    }

    String err() throws IOException {
      return Files.readString(errFile);
    }

    void pressCtrlC() throws IOException {
      process.getOutputStream().write(3);
      process.getOutputStream().flush();
    }

    void terminate() {
      process.toHandle().destroy();
    }

    void signal(String name) throws IOException {
      Process kill =
          new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid()).start();
      assertThat(kill.onExit().join().exitValue()).isZero();
    }

    void kill() {
      process.destroyForcibly().onExit().join();
    }
  }
}
