package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.JournalReader;
import dev.apus.Settings;
import java.nio.file.Path;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that name a job in a state folder or a database. */
final class StoredJobOptions {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec command = CommandSpec.create();

  @Option(names = "--state", paramLabel = "DIR", description = "The state folder.")
  private @Nullable Path state;

  @Mixin private DatabaseOptions journal = new DatabaseOptions();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The job, if the journal holds several.")
  private @Nullable String name;

  JournalReader open() {
    Optional<Database> database = journal.database();
    if (database.isPresent() == (state != null)) {
      throw new ParameterException(command.commandLine(), "Give either --state or --journal.");
    }
    return state != null ? JournalReader.open(state) : JournalReader.open(database.orElseThrow());
  }

  /** Does something to the job, in an engine on its journal. */
  void change(BiConsumer<Engine, String> action) {
    String job;
    try (JournalReader reader = open()) {
      job = jobIn(reader);
    }
    try (Engine engine =
        state != null
            ? Engine.embedded(state)
            : Engine.embedded(journal.database().orElseThrow(), Settings.defaults())) {
      action.accept(engine, job);
    }
  }

  /** Moves the job from the folder to the database, and returns its name. */
  String move() {
    Optional<Database> database = journal.database();
    if (state == null || database.isEmpty()) {
      throw new ParameterException(command.commandLine(), "Give both --state and --journal.");
    }
    String job;
    try (JournalReader folder = JournalReader.open(state)) {
      job = jobIn(folder);
    }
    database.get().moveIn(state, job);
    return job;
  }

  String place() {
    return state != null ? "the state folder " + state : "the database";
  }

  String jobIn(JournalReader reader) {
    SortedSet<String> jobs = reader.jobs();
    if (name == null && jobs.size() != 1) {
      throw new ApusException(
          "The jobs in " + place() + " are " + jobs + ". Choose one with --name.");
    }
    return name != null ? name : jobs.first();
  }
}
