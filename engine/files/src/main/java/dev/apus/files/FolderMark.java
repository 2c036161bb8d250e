package dev.apus.files;

import dev.apus.connector.Mark;
import dev.apus.connector.SinkContext;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An empty file, {@code .STEP-JOB-GENERATION-SUBTASK-EPOCH.mark}, whose name gives the last epoch
 * that a subtask has published in a folder. It stays when readers remove what was published.
 */
final class FolderMark {
  /**
   * @param own this subtask's marks: one at most, unless two writers have raced
   * @param latest of all the sink's subtasks
   */
  private record Listing(NavigableSet<Mark> own, Mark latest) {
    Mark last() {
      return own.isEmpty() ? Mark.NONE : own.last();
    }
  }

  private final Path folder;
  private final SinkContext writer;
  private final String owner;
  private final Pattern names;
  private Mark current = Mark.NONE;

  FolderMark(Path folder, SinkContext writer, String owner) {
    this.folder = folder;
    this.writer = writer;
    this.owner = owner;
    names =
        Pattern.compile(
            Pattern.quote(owner)
                + "-(?<generation>\\d{1,9})-(?<subtask>\\d{1,9})-(?<epoch>\\d{1,18})\\.mark");
  }

  /** Stops the job if the folder is ahead of the journal or behind it. One with no mark is new. */
  void check() throws IOException {
    Listing found = list();
    current = found.last();
    // After a rescale that this journal does not know, only other subtasks may have written.
    Mark shown = found.latest.generation() > writer.generation() ? found.latest : current;
    if (!shown.equals(Mark.NONE)) {
      writer.checkMark(shown, "a hidden mark in " + folder);
    }
    for (Mark outdated : found.own.headSet(current)) {
      Files.deleteIfExists(pathOf(outdated));
    }
  }

  /** Looks again, since the writer that this one has replaced may have been at work. */
  boolean covers(Mark epoch) throws IOException {
    return Files.exists(pathOf(epoch)) || !epoch.isAfter(list().last());
  }

  /** It is durable once the folder is synced. */
  void moveTo(Mark next) throws IOException {
    if (next.isAfter(current) && !tryRename(next)) {
      current = list().last();
      if (current.isAfter(next)) {
        // This writer may have been replaced, so it is for the next one to ask the journal.
        throw new IOException("Another writer has moved the mark in " + folder + " to " + current);
      }
      if (!tryRename(next)) {
        Files.write(pathOf(next), new byte[0]);
        current = next;
      }
    }
  }

  private boolean tryRename(Mark next) throws IOException {
    try {
      Files.move(pathOf(current), pathOf(next), StandardCopyOption.ATOMIC_MOVE);
      current = next;
      return true;
    } catch (NoSuchFileException absent) {
      return false;
    }
  }

  private Listing list() throws IOException {
    NavigableSet<Mark> own = new TreeSet<>();
    Mark latest = Mark.NONE;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        Matcher name = names.matcher(file.getFileName().toString());
        if (name.matches()) {
          Mark mark =
              new Mark(
                  Integer.parseInt(name.group("generation")), Long.parseLong(name.group("epoch")));
          latest = mark.isAfter(latest) ? mark : latest;
          if (Integer.parseInt(name.group("subtask")) == writer.subtask()) {
            own.add(mark);
          }
        }
      }
    }
    return new Listing(own, latest);
  }

  private Path pathOf(Mark mark) {
    return folder.resolve(
        String.format(
            Locale.ROOT,
            "%s-%04d-%04d-%010d.mark",
            owner,
            mark.generation(),
            writer.subtask(),
            mark.epoch()));
  }
}
