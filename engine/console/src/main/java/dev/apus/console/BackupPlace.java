package dev.apus.console;

import dev.apus.ApusException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Checks the folder that a command is given for backups. */
final class BackupPlace {
  private BackupPlace() {}

  /** Creates it if need be, and returns it as another process would find it. */
  static Path prepare(Path folder, Optional<Path> state) {
    Path absolute = folder.toAbsolutePath();
    if (state
        .filter(own -> absolute.normalize().startsWith(own.toAbsolutePath().normalize()))
        .isPresent()) {
      throw new ApusException(
          "Backups in %s would be lost with the state folder. Give a folder outside it, best on another disk."
              .formatted(folder));
    }
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw unusable(
          folder, e instanceof FileAlreadyExistsException ? "it is a file" : e.toString());
    }
    if (!Files.isWritable(folder)) {
      throw unusable(folder, "it is read-only for this user");
    }
    return absolute;
  }

  private static ApusException unusable(Path folder, String reason) {
    return new ApusException(
        "Backups cannot be written in %s (%s). Give another folder.".formatted(folder, reason));
  }
}
