package dev.apus.files;

import java.nio.file.Path;

/** Reads plain text files. */
public final class Text {
  private Text() {}

  /** Reads a file, or each visible file of a folder as a partition of its own. */
  public static TextSource lines(Path fileOrFolder) {
    return new TextSource(new Input(fileOrFolder, /* following= */ false));
  }
}
