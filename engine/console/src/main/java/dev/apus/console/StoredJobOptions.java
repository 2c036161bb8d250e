package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.Backup;
import dev.apus.Database;
import dev.apus.Engine;
import dev.apus.JournalReader;
import dev.apus.Restore;
import dev.apus.Settings;
import dev.apus.console.ControlProtocol.Request;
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

  @Option(names = "--name", paramLabel = "NAME", description = "The job, if there are several.")
  private @Nullable String name;

  Optional<Path> state() {
    return Optional.ofNullable(state);
  }

  Optional<String> name() {
    return Optional.ofNullable(name);
  }

  void checkNamesJournal() {
    if (journal.url().isPresent() == (state != null)) {
      throw new ParameterException(command.commandLine(), "Give either --state or --journal.");
    }
  }

  JournalReader open() {
    checkNamesJournal();
    return state != null
        ? JournalReader.open(state)
        : JournalReader.open(journal.database().orElseThrow());
  }

  /** Reads the job here, or else sends the request to the process that holds its state folder. */
  void read(Invocation invocation, Request request, BiConsumer<JournalReader, String> here) {
    JournalReader reader;
    try {
      reader = open();
    } catch (ApusException refusal) {
      if (state == null) {
        throw refusal;
      }
      try (LocalNodes nodes = localNodes(invocation)) {
        if (nodes.isEmpty()) {
          throw refusal;
        }
        nodes.ask(request);
        return;
      }
    }
    try (reader) {
      here.accept(reader, jobIn(reader));
    }
  }

  /** The job's processes on this machine, of which there must be one. */
  LocalNodes running(Invocation invocation) {
    checkNamesJournal();
    LocalNodes nodes = localNodes(invocation);
    if (nodes.isEmpty()) {
      throw new ApusException(
          "No job%s is running on %s, as far as can be seen from here. Once it has started, give this command on its machine, as its user, and with the same %s and %s."
              .formatted(
                  name == null ? "" : " '" + name + "'",
                  place(),
                  state != null ? "--state" : "--journal",
                  ControlFolder.VARIABLE));
    }
    return nodes;
  }

  Backup restore(Restore restore) {
    checkNamesJournal();
    return state != null ? restore.into(state) : restore.into(journal.database().orElseThrow());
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

  private LocalNodes localNodes(Invocation invocation) {
    String identity = state != null ? ControlFolder.journalIn(state) : journal.url().orElseThrow();
    return LocalNodes.of(identity, name(), invocation);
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
