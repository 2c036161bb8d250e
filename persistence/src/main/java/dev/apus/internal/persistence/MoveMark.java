package dev.apus.internal.persistence;

import dev.apus.internal.persistence.failure.JournalException;
import dev.apus.internal.persistence.failure.JournalFailures;
import dev.apus.internal.persistence.leveldb.AtomicFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** A file in a state folder, which says that a job has gone to a {@link SharedJournal}. */
public record MoveMark(Path file) {
  /** The identity of that journal, if the mark is there. */
  public Optional<String> destination() {
    try {
      return Optional.of(Files.readString(file).strip());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw explain(e);
    }
  }

  public void write(String destination) {
    try {
      AtomicFile.write(file, destination.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw explain(e);
    }
  }

  public void remove() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private JournalException explain(IOException failure) {
    return JournalFailures.explain("The file " + file, failure);
  }
}
