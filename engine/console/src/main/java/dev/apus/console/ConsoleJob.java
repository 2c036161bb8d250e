package dev.apus.console;

import dev.apus.JobStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A job that a {@link JobConsole} can run. Its class carries picocli's {@code @Command} with a name
 * and a description, and an {@code @Option} for each setting of its own.
 */
public interface ConsoleJob {
  /** Adds the job's steps. Its options have been set by then. */
  void define(JobSetup setup);

  /** The keyed state to print once the job has finished or drained. */
  default Optional<Table<?, ?>> table() {
    return Optional.empty();
  }

  /** The states that {@code set}, {@code delete} and {@code --initial-state} may change. */
  default List<EditableState> editableStates() {
    return List.of();
  }

  /** Sentences to print after the summary. */
  default List<String> remarks(JobStatus status) {
    return List.of();
  }

  /**
   * Writes a small input into an empty folder, for runs without {@code --input}. It must be the
   * same every time. A job that writes none requires that option.
   */
  default void writeExample(Path folder) throws IOException {}
}
