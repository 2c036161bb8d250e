package dev.apus.files;

import java.io.IOException;

/** Says that a file's name no longer leads to what was read from it. */
final class FileChangedException extends IOException {
  private static final long serialVersionUID = 1L;

  FileChangedException(String message) {
    super(message);
  }
}
