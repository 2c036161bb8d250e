package dev.apus.console;

import dev.apus.ApusException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Temporary folders that last as long as one command. */
final class TemporaryFolders {
  private @Nullable Path root;

  synchronized Path newFolder(String name) {
    try {
      if (root == null) {
        root = Files.createTempDirectory("apus-");
      }
      return Files.createDirectory(root.resolve(name));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Removes what it can. A leftover is no reason to fail a command that has done its work. */
  synchronized void remove() {
    if (root != null) {
      remove(root.toFile());
      root = null;
    }
  }

  static ApusException unusable(IOException cause) {
    return new ApusException(
        "Temporary files cannot be written in %s (%s). Free some space, or set java.io.tmpdir to another folder."
            .formatted(System.getProperty("java.io.tmpdir"), cause),
        cause);
  }

  private static void remove(File file) {
    File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
    if (children != null) {
      for (File child : children) {
        remove(child);
      }
    }
    file.delete();
  }
}
