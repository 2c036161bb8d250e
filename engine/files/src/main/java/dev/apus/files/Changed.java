package dev.apus.files;

import java.io.IOException;

/** Says that a file's name no longer leads to what was read from it. */
final class Changed extends IOException {
  private static final long serialVersionUID = 1L;

  Changed(String message) {
    super(message);
  }
}
