package dev.apus.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Makes changes to folders durable. */
final class Folders {
  /** EINVAL, EBADF, ENOTSUP and ENOSYS, which Java gives only as text. */
  private static final Pattern CANNOT_SYNC =
      Pattern.compile("Invalid argument|Bad file descriptor|not supported|not implemented");

  private Folders() {}

  static void create(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      create(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  /** Windows cannot open a folder, and some mounts have no way to sync one. */
  static void sync(Path folder) throws IOException {
    if (System.getProperty("os.name").startsWith("Windows")) {
      return;
    }
    try (FileChannel channel = FileChannel.open(folder)) {
      try {
        channel.force(/* metaData= */ true);
      } catch (IOException e) {
        if (!CANNOT_SYNC.matcher(String.valueOf(e.getMessage())).find()) {
          throw e;
        }
      }
    }
  }
}
