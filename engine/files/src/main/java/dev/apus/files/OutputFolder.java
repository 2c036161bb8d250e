package dev.apus.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.apus.ApusException;
import dev.apus.connector.Mark;
import dev.apus.connector.SinkContext;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One writer's files in a folder that other writers and jobs may share. A file has three names in
 * turn, since its epoch is known only when it ends:
 *
 * <pre>
 * .STEP-JOB-GENERATION-SUBTASK-CLAIM.draft
 * .STEP-JOB-GENERATION-SUBTASK-CLAIM-EPOCH.staged
 * STEP-JOB-GENERATION-SUBTASK-CLAIM-EPOCH.csv
 * </pre>
 *
 * The numbers are padded, so that a subtask's files sort in the order they were written.
 */
final class OutputFolder {
  private static final Pattern DISK_FULL =
      Pattern.compile("(?i)no space left|not enough space|quota exceeded");

  private final Path path;
  private final SinkContext writer;
  private final String extension;
  private final String stem;
  private final Path draft;
  private final Pattern unpublished;
  private final FolderMark mark;

  OutputFolder(Path path, SinkContext writer, String extension) {
    this.path = path;
    this.writer = writer;
    this.extension = extension;
    String owner = "." + writer.step() + "-" + writer.jobId();
    stem =
        String.format(
            Locale.ROOT,
            "%s-%04d-%04d-%06d",
            owner,
            writer.generation(),
            writer.subtask(),
            writer.claim());
    draft = path.resolve(stem + ".draft");
    unpublished =
        Pattern.compile(
            Pattern.quote(owner)
                + "-(?<generation>\\d{1,18})-(?<subtask>\\d{1,18})-(?<claim>\\d{1,18})(?:\\.draft|-\\d+\\.staged)");
    mark = new FolderMark(path, writer, owner);
  }

  void open() throws IOException {
    Folders.create(path.toAbsolutePath());
    mark.check();
  }

  /** Subfolders do not count, since the job's other sinks may have written there already. */
  void checkIsUnused() throws IOException {
    try (DirectoryStream<Path> used = Files.newDirectoryStream(path, OutputFolder::showsUse)) {
      Iterator<Path> files = used.iterator();
      if (files.hasNext()) {
        throw new ApusException(
            ("Mirror '%s' begins anew, since its job was restored from a backup, but %s has files already, such as %s."
                    + " Their weights and the new ones would not add up to the table. Nothing was deleted."
                    + " Give the mirror a new or empty folder of its own, and start the job again.")
                .formatted(writer.step(), path, files.next().getFileName()));
      }
    } catch (NoSuchFileException absent) {
      // The first writer creates it.
    } catch (NotDirectoryException e) {
      throw explain(new FileAlreadyExistsException(e.getFile()));
    } catch (IOException e) {
      throw explain(e);
    }
  }

  FileChannel openDraft() throws IOException {
    return FileChannel.open(draft, CREATE, TRUNCATE_EXISTING, WRITE);
  }

  void deleteDraft() throws IOException {
    Files.deleteIfExists(draft);
  }

  /** Returns the journal's entry, by which the draft will be found after any crash. */
  String stageDraft(long epoch) throws IOException {
    StagedFile staged =
        new StagedFile(
            String.format(Locale.ROOT, "%s-%010d", stem.substring(1), epoch),
            epoch,
            /* isMarked= */ true);
    Files.move(draft, path.resolve(staged.name()), StandardCopyOption.ATOMIC_MOVE);
    Folders.sync(path);
    return staged.entry();
  }

  /**
   * The mark moves once the staged file has been seen, and before that is renamed. So no crash can
   * leave a published file, which a reader may remove at once, without a mark that says so.
   */
  void publish(String entry) throws IOException {
    StagedFile staged = StagedFile.parse(entry, writer.step());
    Mark epoch = new Mark(writer.generation(), staged.epoch());
    Path from = path.resolve(staged.name());
    Path to = path.resolve(staged.stem() + extension);
    if (Files.exists(to) && Files.exists(from)) {
      throw new ApusException(
          to
              + " exists already, and will not be overwritten. If this job runs from a copy of its state, give it an output folder of its own.");
    }
    if (staged.isMarked() && !Files.exists(from) && !Files.exists(to) && !mark.covers(epoch)) {
      writer.disagree(
          ("It staged %s as %s, which is gone, and no mark there says that it was published."
                  + " Either that file was deleted, or the folder is another one, or was emptied, or is not mounted.")
              .formatted(epoch, from));
    }
    mark.moveTo(epoch);
    try {
      Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException publishedBefore) {
      // A reader may have removed it since. The rename may still have to be made durable.
    }
    Folders.sync(path);
  }

  void discardAbandoned() throws IOException {
    try (DirectoryStream<Path> abandoned = Files.newDirectoryStream(path, this::isAbandoned)) {
      for (Path file : abandoned) {
        Files.deleteIfExists(file);
      }
    }
  }

  /** Throws if a person has to act, and otherwise returns the failure, for the engine to retry. */
  IOException explain(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      throw new ApusException(
          path + " may not be written by this user. Check its permissions.", failure);
    }
    if (failure instanceof FileAlreadyExistsException inTheWay) {
      throw new ApusException(
          inTheWay.getFile()
              + " is a file, where a folder is needed. Choose another output folder.",
          failure);
    }
    if (DISK_FULL.matcher(String.valueOf(failure.getMessage())).find()) {
      throw new ApusException(
          "The disk that holds "
              + path
              + " is full. Free some space and start the job again: it will continue where it stopped.",
          failure);
    }
    return failure;
  }

  /** A mark stays when a reader has added the files up and removed them. */
  private static boolean showsUse(Path file) {
    String name = file.getFileName().toString();
    return name.startsWith(".") ? name.endsWith(".mark") : !Files.isDirectory(file);
  }

  /** A higher claim or generation has replaced this writer, and its files are not ours to judge. */
  private boolean isAbandoned(Path file) {
    Matcher name = unpublished.matcher(file.getFileName().toString());
    if (!name.matches()) {
      return false;
    }
    long generation = Long.parseLong(name.group("generation"));
    return generation < writer.generation()
        || (generation == writer.generation()
            && Long.parseLong(name.group("subtask")) == writer.subtask()
            && Long.parseLong(name.group("claim")) < writer.claim());
  }
}
