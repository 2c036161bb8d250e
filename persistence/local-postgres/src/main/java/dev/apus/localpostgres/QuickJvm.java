package dev.apus.localpostgres;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * How tests start small JVMs on their own class path. They start hundreds, so the classes that one
 * loads are archived for the others.
 */
public final class QuickJvm {
  private static final long PATIENCE_SECONDS = 120;

  // An archive can only be of jars, and they must come first on the class path.
  private static final String JARS = classPath(/* jars= */ true);
  private static final String CLASS_PATH = JARS + File.pathSeparator + classPath(/* jars= */ false);

  private final Path folder;
  private final List<String> options;

  private QuickJvm(Path folder, List<String> options) {
    this.folder = folder;
    this.options = options;
  }

  /**
   * Archives what a typical run loads.
   *
   * @param typical a main class and its arguments. It gets no input, and must succeed
   */
  public static QuickJvm archivedIn(Path folder, List<String> options, List<String> typical)
      throws IOException {
    QuickJvm jvm = new QuickJvm(Files.createDirectories(folder).toAbsolutePath(), options);
    Path list = jvm.folder.resolve("classes.txt");
    List<String> sample = jvm.java("-XX:DumpLoadedClassList=" + list, "-cp", CLASS_PATH);
    sample.addAll(typical);
    jvm.run(sample);
    jvm.run(
        jvm.java("-Xshare:dump", "-XX:SharedClassListFile=" + list, jvm.archive(), "-cp", JARS));
    return jvm;
  }

  /** The command, to which the program's arguments can be added. */
  public List<String> command(Path temporaryFolder, Class<?> main) {
    return java(
        archive(), "-Djava.io.tmpdir=" + temporaryFolder, "-cp", CLASS_PATH, main.getName());
  }

  private String archive() {
    return "-XX:SharedArchiveFile=" + folder.resolve("classes.jsa");
  }

  private void run(List<String> command) throws IOException {
    Path log = folder.resolve("log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      process.getOutputStream().close();
      process.onExit().completeOnTimeout(process, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
      if (process.isAlive() || process.exitValue() != 0) {
        throw new IOException("Classes could not be archived. " + Files.readString(log));
      }
    } finally {
      process.destroyForcibly();
    }
  }

  private List<String> java(String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(options);
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m"));
    command.addAll(List.of(arguments));
    return command;
  }

  private static String classPath(boolean jars) {
    return String.join(
        File.pathSeparator,
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> entry.endsWith(".jar") == jars)
            .toList());
  }
}
