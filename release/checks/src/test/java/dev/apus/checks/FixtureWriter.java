package dev.apus.checks;

import static dev.apus.checks.StoredJob.CRASHED;
import static dev.apus.checks.StoredJob.DRAINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Restore;
import dev.apus.Settings;
import dev.apus.localpostgres.LocalPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Adds a fixture of today's formats. It runs only when it is named: see release/README.md. */
class FixtureWriter {
  @Test
  void write(@TempDir Path inFolder, @TempDir Path inPostgres) throws Exception {
    storeInChild(inFolder.toString());

    String url = LocalPostgres.shared().newDatabase();
    storeInChild(inPostgres.toString(), url);
    Path dump = inPostgres.resolve(Fixture.DUMP);
    run(List.of("pg_dump", "--inserts", "--no-owner", "--file=" + dump, url.replace("jdbc:", "")));
    // These are commands of psql, which JDBC does not know.
    Files.write(
        dump, Files.readAllLines(dump).stream().filter(line -> !line.startsWith("\\")).toList());

    Files.createDirectories(Fixture.HOME);
    Fixture fixture =
        new Fixture(Files.createDirectory(Fixture.HOME.resolve("" + (Fixture.all().size() + 1))));
    fixture.pack(Fixture.IN_FOLDER, inFolder);
    fixture.pack(Fixture.IN_POSTGRES, inPostgres);
    Files.write(
        fixture.formats(),
        Formats.current().entrySet().stream()
            .map(format -> format.getKey() + " " + format.getValue())
            .toList());
  }

  /** Takes a folder and perhaps a database's URL. Drains one job, and dies amid the other. */
  public static void main(String[] arguments) {
    try {
      Path folder = Path.of(arguments[0]);
      Path backups = folder.resolve(StoredRepairs.BACKUPS);
      StoredRepairs.backUp(backups);
      if (arguments.length == 1) {
        Restore.from(backups).into(folder.resolve(Fixture.STATE));
      } else {
        Restore.from(backups).into(Database.at(arguments[1]));
      }
      Engine engine =
          arguments.length == 1
              ? Engine.embedded(folder.resolve(Fixture.STATE))
              : Engine.embedded(Database.at(arguments[1]), Settings.defaults());
      StoredRepairs.repair(engine);
      new StoredTables().store(engine);
      StoredQueries.store(engine);
      drainOne(engine, folder);
      holdUpAnother(engine, folder);
      Runtime.getRuntime().halt(0);
    } catch (IOException | RuntimeException e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void drainOne(Engine engine, Path folder) throws IOException {
    try (Job job = begin(engine, new StoredJob(DRAINED, folder), () -> {})) {
      StoredJob.send(job, 3, 5);
      job.catchUp().toCompletableFuture().join();
    }
    engine.saveCopy(DRAINED, folder.resolve(Fixture.COPY));
  }

  private static void holdUpAnother(Engine engine, Path folder) throws IOException {
    Semaphore gate = new Semaphore(Integer.MAX_VALUE);
    Job job = begin(engine, new StoredJob(CRASHED, folder), gate::acquireUninterruptibly);
    gate.drainPermits();
    StoredJob.send(job, 3, 5);
    for (String step : List.of("track", "total")) {
      await()
          .until(
              () -> job.query(step, StoredJob.SUM, "attic").toCompletableFuture().join(),
              Optional.of(12)::equals);
    }
  }

  /** Returns once the lines of the limits and of the first three readings are published. */
  private static Job begin(Engine engine, StoredJob stored, Runnable gate) throws IOException {
    Files.createDirectories(stored.limits().getParent());
    Files.writeString(stored.limits(), "sensor,most\nattic,5\ncellar,3\n");
    Job job = engine.start(stored.pipeline(gate).parallelism(2));
    await().until(() -> stored.lines().size() == 2);
    StoredJob.send(job, 0, 3);
    await().until(() -> stored.lines().size() == 13);
    return job;
  }

  private static void storeInChild(String... arguments) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    ProcessBuilder child =
        new ProcessBuilder(java, "-cp", classPath, FixtureWriter.class.getName());
    child.command().addAll(List.of(arguments));
    run(child.command());
  }

  private static void run(List<String> command) throws Exception {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> output = process.inputReader().lines().toList();
    assertThat(process.waitFor()).as(String.join("\n", output)).isZero();
  }
}
