package dev.apus.internal.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.apus.internal.persistence.failure.JournalException;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Another JVM that uses a state folder, and reports each step in a line. */
final class Child implements AutoCloseable {
  static final String LEDGER = "child";

  private final Process process;
  private final BufferedReader output;
  private final List<String> lines = new ArrayList<>();

  /**
   * @param wrapper a command that runs the arguments after it, or nothing
   * @param task the arguments of {@link #main} that follow the folder
   */
  Child(List<String> wrapper, boolean nativeLibrary, Path folder, Object... task)
      throws IOException {
    String classPath = System.getProperty("java.class.path");
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx64m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    if (!nativeLibrary) {
      // The library for another processor is chosen, and fails to load, as it does on ARM.
      command.add("-Dsun.arch.data.model=32");
    }
    // A killed JVM leaves its copy of the native library behind.
    command.add("-Djava.io.tmpdir=" + folder.getParent());
    command.addAll(List.of("-cp", classPath, Child.class.getName(), folder.toString()));
    Stream.of(task).map(String::valueOf).forEach(command::add);
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    output = process.inputReader(UTF_8);
  }

  /** Returns the rest of the next line that starts so. */
  String await(String prefix) throws IOException {
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      lines.add(line);
      if (line.startsWith(prefix)) {
        return line.substring(prefix.length()).strip();
      }
    }
    throw new AssertionError("The child ended without '" + prefix + "': " + lines);
  }

  List<String> lines() {
    return lines;
  }

  long lastAppended() {
    return lines.stream()
        .filter(line -> line.matches("appended [0-9]+"))
        .mapToLong(line -> Long.parseLong(line.substring("appended ".length())))
        .max()
        .orElseThrow();
  }

  /** Sends SIGKILL, and collects what the child still had to say. */
  void kill() {
    process.toHandle().destroyForcibly();
    process.onExit().join();
    output.lines().forEach(lines::add);
  }

  @Override
  public void close() {
    kill();
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    int recordBytes = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 0;
    switch (arguments[1]) {
      case "open" -> with(folder, journal -> {});
      case "hold" -> with(folder, journal -> System.in.read());
      case "append" -> with(folder, journal -> appendForever(journal, recordBytes));
      case "read" -> with(folder, journal -> readAll(journal, recordBytes));
      case "fill" -> {
        Path ballast = Files.createDirectories(folder).resolve("ballast");
        Files.write(ballast, new byte[12 << 20]);
        with(folder.resolve("state"), journal -> appendForever(journal, recordBytes));
        Files.delete(ballast);
        with(folder.resolve("state"), journal -> readAll(journal, recordBytes));
      }
      default -> throw new IllegalArgumentException(arguments[1]);
    }
  }

  private interface Task {
    void run(EmbeddedJournal journal) throws IOException;
  }

  private static void with(Path folder, Task task) throws IOException {
    try (EmbeddedJournal journal = EmbeddedJournal.open(folder)) {
      System.out.println("opened native=" + journal.isNative());
      task.run(journal);
    } catch (JournalException e) {
      System.out.println("failed " + e.kind() + " " + e.getMessage());
    }
  }

  private static void appendForever(Journal journal, int recordBytes) {
    Owner owner = Owner.claim(journal, LEDGER);
    for (long next = owner.claim() + 1; ; next++) {
      System.out.println("appended " + owner.append(Fixtures.payload(next, recordBytes), 0, false));
    }
  }

  private static void readAll(Journal journal, int recordBytes) {
    AtomicLong last = new AtomicLong();
    Owner.claim(journal, LEDGER)
        .read(
            record -> {
              Fixtures.assertPayload(record, recordBytes);
              last.set(record.sequence());
            });
    System.out.println("read " + last);
  }
}
