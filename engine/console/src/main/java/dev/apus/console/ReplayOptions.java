package dev.apus.console;

import dev.apus.Database;
import dev.apus.JournalReader;
import dev.apus.Replay;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import java.nio.file.Path;
import java.time.Instant;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code replay} has beyond the options of {@code run}. */
final class ReplayOptions {
  @Option(
      names = "--from",
      paramLabel = "DIR|JDBC_URL",
      required = true,
      description = "The journal of a job that was run with --retain.")
  private String from = "";

  @Option(
      names = "--from-name",
      paramLabel = "NAME",
      description = "That job's name, if the journal holds several.")
  private @Nullable String name;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      converter = Converters.Time.class,
      description = "Begin with what was journaled at this time. Default: the start.")
  private @Nullable Instant since;

  JournalReader open() {
    return from.startsWith("jdbc:")
        ? JournalReader.open(Database.at(from))
        : JournalReader.open(Path.of(from));
  }

  JobSetup.Journaled inputsIn(JournalReader journal, String command) {
    SortedSet<String> jobs = journal.jobs();
    String job = name != null ? name : jobs.size() == 1 ? jobs.first() : command;
    return new JobSetup.Journaled() {
      @Override
      public <T> Source<T, ?> replay(String stream, Codec<T> codec) {
        Replay<T, ?> all = journal.replay(job, stream, codec);
        return since == null ? all : all.since(since);
      }
    };
  }
}
