package dev.apus.files;

/**
 * Says what is wrong with a cell. It has no stack trace, since bad cells may come by the million.
 */
final class BadCellException extends Exception {
  private static final long serialVersionUID = 1L;

  /** The complaint continues a sentence that begins with the cell, as in "is not a number". */
  BadCellException(String complaint) {
    super(complaint, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
  }

  /** The same, with what the sentence begins with. */
  BadCellException of(String subject) {
    return new BadCellException(subject + " " + complaint());
  }

  String complaint() {
    return String.valueOf(getMessage());
  }
}
