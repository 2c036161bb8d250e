package dev.apus.files;

import dev.apus.ApusException;
import java.nio.file.Path;

/** Reads and writes plain text files. */
public final class Text {
  private Text() {}

  /** Reads a file, or each visible file of a folder as a partition of its own. */
  public static TextSource lines(Path fileOrFolder) {
    return new TextSource(new ReadOptions(fileOrFolder));
  }

  /**
   * Writes each record as a line, into files in a folder. One with a line break in it would be read
   * as several, so it fails the job.
   */
  public static FileSink<String> write(Path folder) {
    return FileSink.of(folder, new FileFormat.Lines<>(".txt", Text::checked));
  }

  private static String checked(String line) {
    if (line.indexOf('\n') >= 0 || line.indexOf('\r') >= 0) {
      throw new ApusException(
          "A line of text has a line break in it. Replace it, or write CSV or JSON Lines.");
    }
    return line;
  }
}
