package dev.apus.internal.persistence.failure;

import dev.apus.internal.persistence.failure.JournalException.Kind;
import dev.apus.internal.persistence.leveldb.CorruptionException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The wording of every {@link JournalException}. A subject is a ledger or a folder, by name. */
public final class JournalFailures {
  /** Neither Java nor LevelDB passes on the system's error number, only its text. */
  private static final Pattern NO_SPACE =
      Pattern.compile("No space left|not enough space|quota exceeded|File too large");

  private JournalFailures() {}

  public static String ledger(String id) {
    return "Ledger '" + id + "'";
  }

  public static String folder(Path folder) {
    return "The state folder " + folder;
  }

  public static JournalException inUse(Path folder, String holder) {
    return new JournalException(
        Kind.IN_USE,
        folder(folder) + " is in use by " + holder + ". Stop that one, or choose another folder.");
  }

  public static JournalException damaged(String subject, String problem) {
    return damaged(subject, problem, null);
  }

  public static JournalException newerFormat(String subject, int found, int known) {
    return new JournalException(
        Kind.DAMAGED,
        subject
            + " is in format version "
            + found
            + ", and this version of Apus reads only format "
            + known
            + ". To read it, upgrade Apus.");
  }

  public static JournalException fenced(String id, String evidence) {
    return new JournalException(
        Kind.FENCED,
        ledger(id)
            + " has been taken over by another writer: "
            + evidence
            + ". Make sure that the job runs only once.");
  }

  /** The fate of a reader that a later writer's cleaning has overtaken. */
  public static JournalException released(String id, long sequence) {
    return fenced(id, "record " + sequence + " was released while it was being read");
  }

  public static JournalException closed(String subject) {
    return unavailable(subject, "has been closed");
  }

  public static JournalException unavailable(String subject, String problem) {
    return new JournalException(Kind.UNAVAILABLE, subject + " " + problem + ".");
  }

  public static JournalException refused(String subject, String problem) {
    return new JournalException(Kind.REFUSED, subject + " " + problem + ".");
  }

  /** Explains a failure of the file system, LevelDB or Pekko by the first cause that it knows. */
  public static JournalException explain(String subject, Throwable failure) {
    // A wrapper repeats the text of its cause, so an explanation is sought before any text is read.
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof JournalException explained) {
        return explained;
      }
    }
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String text = String.valueOf(cause.getMessage());
      if (cause instanceof CorruptionException || text.startsWith("Corruption")) {
        return damaged(subject, text, failure);
      } else if (NO_SPACE.matcher(text).find()) {
        return diskFull(subject, text, failure);
      } else if (cause instanceof OutOfMemoryError error) {
        return outOfMemory(subject, error);
      }
      root = cause;
    }
    // The message of a FileSystemException is often just the path.
    boolean speaksForItself = root.getMessage() != null && !(root instanceof FileSystemException);
    String problem = speaksForItself ? root.getMessage() : root.toString();
    return new JournalException(
        Kind.UNAVAILABLE,
        subject + " is unavailable: " + problem + ". Check its storage, and start again.",
        failure);
  }

  private static JournalException outOfMemory(String subject, OutOfMemoryError cause) {
    return new JournalException(
        Kind.REFUSED,
        subject
            + " has run out of memory ("
            + cause.getMessage()
            + "). Give the JVM more heap, and start the job again.",
        cause);
  }

  public static String spill(Path directory) {
    return "The spill store " + directory;
  }

  /** As {@link #explain}, but damage to a cache is no reason to give the journal up. */
  public static JournalException explainSpill(Path directory, IOException failure) {
    JournalException explained = explain(spill(directory), failure);
    return switch (explained.kind()) {
      case DAMAGED ->
          new JournalException(
              Kind.SPILL_LOST,
              spill(directory)
                  + " is damaged: "
                  + failure.getMessage()
                  + ". It is only a cache, so starting again repairs it.",
              failure);
      case UNAVAILABLE ->
          new JournalException(Kind.SPILL_LOST, String.valueOf(explained.getMessage()), failure);
      default -> explained;
    };
  }

  private static JournalException damaged(
      String subject, String problem, @Nullable Throwable cause) {
    return new JournalException(
        Kind.DAMAGED,
        subject
            + " is damaged: "
            + problem
            + ". Restore the journal from a backup, or start over with an empty one.",
        cause);
  }

  public static JournalException diskFull(String subject, String detail, Throwable cause) {
    return new JournalException(
        Kind.DISK_FULL,
        subject
            + " cannot be written because the disk is full ("
            + detail
            + "). Free some space and start again; nothing that was committed is lost.",
        cause);
  }
}
