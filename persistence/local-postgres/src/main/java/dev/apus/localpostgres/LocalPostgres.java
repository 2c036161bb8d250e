package dev.apus.localpostgres;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The machine's PostgreSQL, started on a loopback port and a temporary folder of its own. */
public final class LocalPostgres implements AutoCloseable {
  /** The superuser, who needs no password. Any other role does. */
  private static final String USER = "apus";

  /** PostgreSQL refuses to run as root. */
  private static final Optional<String> OWNER =
      "root".equals(System.getProperty("user.name")) ? Optional.of("nobody") : Optional.empty();

  private static @Nullable LocalPostgres shared;

  private final Path programs = programs().orElseThrow(LocalPostgres::missing);
  private final Path folder = Files.createTempDirectory(temporary(), "apus-postgres-");
  private final Path data = folder.resolve("data");
  private final int port = FreePorts.next();
  private final AtomicInteger databases = new AtomicInteger();
  private boolean running;

  private LocalPostgres() throws IOException {
    giveToOwner(folder);
    run(
        "initdb",
        "-D",
        data.toString(),
        "-U",
        USER,
        "-E",
        "UTF8",
        "--locale=C",
        "--no-sync",
        "-A",
        "trust");
    Files.writeString(
        data.resolve("pg_hba.conf"),
        "host all " + USER + " 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n");
    Files.writeString(
        data.resolve("postgresql.auto.conf"),
        "listen_addresses = '127.0.0.1'\nunix_socket_directories = ''\nport = " + port + "\n");
  }

  /** With {@code -Dapus.postgres=required} it throws instead of saying no. */
  public static boolean isInstalled() {
    if (programs().isEmpty() && "required".equals(System.getProperty("apus.postgres"))) {
      throw missing();
    }
    return programs().isPresent();
  }

  /** It is stopped when the JVM exits, at the latest. */
  public static LocalPostgres start() {
    try {
      LocalPostgres server = new LocalPostgres();
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      server.restart();
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command with the URL of a new database in {@code APUS_JOURNAL}. */
  public static void main(String[] command) throws IOException, InterruptedException {
    ProcessBuilder process = new ProcessBuilder(command).inheritIO();
    process.environment().put("APUS_JOURNAL", shared().newDatabase());
    System.exit(process.start().waitFor());
  }

  /** One for the whole JVM, which nobody may stop. */
  public static synchronized LocalPostgres shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** The JDBC URL of a new, empty database. */
  public String newDatabase() {
    String name = "db" + databases.incrementAndGet();
    try (Connection connection = DriverManager.getConnection(urlOf("postgres"));
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return urlOf(name);
  }

  public int port() {
    return port;
  }

  /** Writes a file of the data folder, such as a key or a signal, that only the server may read. */
  public void put(String name, String content) throws IOException {
    Path file = Files.writeString(data.resolve(name), content);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    giveToOwner(file);
  }

  /** As abruptly as a crash. */
  public synchronized void stop() {
    if (running) {
      running = false;
      run("pg_ctl", "-D", data.toString(), "-m", "immediate", "-w", "stop");
    }
  }

  /** Starts it on the same port and data, after stopping it if it runs. */
  public synchronized void restart() {
    stop();
    run("pg_ctl", "-D", data.toString(), "-l", folder.resolve("log").toString(), "-w", "start");
    running = true;
  }

  @Override
  public synchronized void close() {
    stop();
    if (Files.exists(folder)) {
      try (Stream<Path> tree = Files.walk(folder)) {
        tree.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static void giveToOwner(Path path) throws IOException {
    if (OWNER.isPresent()) {
      Files.setOwner(
          path,
          path.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(OWNER.get()));
    }
  }

  private String urlOf(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=" + USER;
  }

  private void run(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    OWNER.ifPresent(owner -> command.addAll(List.of("/sbin/runuser", "-u", owner, "--")));
    command.add(programs.resolve(program).toString());
    command.addAll(List.of(arguments));
    Path output = folder.resolve(program + ".out");
    try {
      Process process =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(output.toFile())
              .start();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command + " failed: " + Files.readString(output));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Debian keeps the server's programs off the PATH. */
  private static Optional<Path> programs() {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    Stream<Path> debians =
        Stream.ofNullable(versions)
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin"));
    Stream<Path> onPath =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(Path::of);
    return Stream.concat(debians.sorted(Comparator.reverseOrder()), onPath)
        .filter(
            bin ->
                Files.isExecutable(bin.resolve("initdb"))
                    && Files.isExecutable(bin.resolve("postgres")))
        .findFirst();
  }

  /** Another owner may have no way into this process's own temporary folder. */
  private static Path temporary() {
    return Path.of(OWNER.isPresent() ? "/tmp" : System.getProperty("java.io.tmpdir"));
  }

  private static IllegalStateException missing() {
    return new IllegalStateException(
        "PostgreSQL is not installed. On Debian: apt-get install postgresql");
  }
}
