package dev.apus.internal.drivers.backup;

import dev.apus.ApusException;
import dev.apus.Backup;
import dev.apus.internal.persistence.leveldb.AtomicFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder of backups. A file has its name only once it is whole, and is never changed. */
public record BackupFolder(Path path) {
  private static final String SUFFIX = ".apus-backup";
  private static final String DRAFT_SUFFIX = ".draft";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSS'Z'").withZone(ZoneOffset.UTC);
  private static final Pattern NAME =
      Pattern.compile("(.+)-(\\d{8}T\\d{6}\\.\\d{3}Z)" + Pattern.quote(SUFFIX));

  /** A draft that is being written changes far more often. */
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

  /** A file, as its name describes it. */
  record Listed(Path file, String job, Instant time) {}

  /**
   * Reads all of one file, or else of the newest in a folder that is whole.
   *
   * @param job which of the folder's jobs, if it has several
   */
  public static Backup newestWholeAt(Path place, Optional<String> job) {
    if (Files.isRegularFile(place)) {
      Backup only = verified(place, List.of());
      if (!job.orElse(only.job()).equals(only.job())) {
        throw new ApusException(
            "%s is a backup of job '%s', not of '%s'. Give another file."
                .formatted(place, only.job(), job.get()));
      }
      return only;
    }
    List<Listed> all = new BackupFolder(place).list();
    List<Listed> wanted = all.stream().filter(one -> job.orElse(one.job).equals(one.job)).toList();
    SortedSet<String> jobs =
        all.stream().map(Listed::job).collect(Collectors.toCollection(TreeSet::new));
    if (all.isEmpty()) {
      throw new ApusException(
          "There is no backup in " + place + ". Give a folder that has some, or one's file.");
    }
    if (wanted.isEmpty() || (job.isEmpty() && jobs.size() > 1)) {
      throw new ApusException(
          "The backups in %s are of the jobs %s. Name one of those.".formatted(place, jobs));
    }
    List<String> faults = new ArrayList<>();
    for (Listed candidate : wanted) {
      try {
        return verified(
            candidate.file,
            faults.stream().map(fault -> "A newer backup was passed over. " + fault).toList());
      } catch (ApusException e) {
        faults.add(String.valueOf(e.getMessage()));
      }
    }
    throw new ApusException(
        "No backup in %s is whole. %s".formatted(place, String.join(" ", faults)));
  }

  /** The ids of the jobs of one name that it has backups of. */
  public Set<String> jobIdsOf(String job) {
    return listOf(job).stream()
        .flatMap(backup -> headerOf(backup).stream())
        .map(header -> header.manifest().jobId())
        .collect(Collectors.toSet());
  }

  /** Newest first. */
  List<Listed> listOf(String job) {
    return list().stream().filter(backup -> backup.job.equals(job)).toList();
  }

  /** Empty if it is damaged, or has just been deleted. */
  static Optional<BackupHeader> headerOf(Listed backup) {
    try (BackupFile.Reader reader = new BackupFile.Reader(backup.file)) {
      return Optional.of(reader.header);
    } catch (ApusException e) {
      return Optional.empty();
    }
  }

  Path fileFor(String job, Instant time) {
    return path.resolve(job + "-" + TIME.format(time) + SUFFIX);
  }

  /** Makes room by deleting the drafts that crashes have left. */
  Path newDraft(String job) throws IOException {
    AtomicFile.createDirectories(path);
    try (DirectoryStream<Path> drafts =
        Files.newDirectoryStream(path, ".*" + SUFFIX + DRAFT_SUFFIX)) {
      for (Path draft : drafts) {
        long changedAt = draft.toFile().lastModified();
        if (changedAt < System.currentTimeMillis() - ABANDONED_AFTER.toMillis()) {
          Files.deleteIfExists(draft);
        }
      }
    }
    // Only its owner can read a temporary file, as befits a copy of all the job's state.
    return Files.createTempFile(path, "." + job + "-", SUFFIX + DRAFT_SUFFIX);
  }

  /** Keeps a draft that is only being read from looking abandoned. */
  static void keepAlive(Path draft) {
    try {
      Files.setLastModifiedTime(draft, FileTime.from(Instant.now()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Backup verified(Path file, List<String> notes) {
    try (BackupFile.Reader reader = new BackupFile.Reader(file)) {
      reader.forEach((ledger, entry) -> {});
      return reader.header.describe(file, notes);
    }
  }

  private List<Listed> list() {
    if (Files.notExists(path)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(path)) {
      return files
          .flatMap(file -> listed(file).stream())
          .sorted(Comparator.comparing(Listed::time).reversed())
          .toList();
    } catch (IOException e) {
      throw new ApusException(
          "The backups in "
              + path
              + " cannot be listed: "
              + e
              + ". Give a folder that can be read.",
          e);
    }
  }

  private static Optional<Listed> listed(Path file) {
    Matcher name = NAME.matcher(file.getFileName().toString());
    try {
      return name.matches()
          ? Optional.of(new Listed(file, name.group(1), TIME.parse(name.group(2), Instant::from)))
          : Optional.empty();
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
