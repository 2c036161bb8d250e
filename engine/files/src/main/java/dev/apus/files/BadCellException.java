package dev.apus.files;

/**
 * Says what is wrong with a cell. It has no stack trace, since bad cells may come by the million.
 */
final class BadCellException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Whether it stops the job, and does not merely reject the row. */
  final boolean isFatal;

  /** The complaint continues a sentence that begins with the cell, as in "is not a number". */
  BadCellException(String complaint) {
    this(complaint, /* isFatal= */ false);
  }

  private BadCellException(String complaint, boolean isFatal) {
    super(complaint, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
    this.isFatal = isFatal;
  }

  static BadCellException fatal(String complaint) {
    return new BadCellException(complaint, /* isFatal= */ true);
  }

  /** The same, with what the sentence begins with. */
  BadCellException of(String subject) {
    return new BadCellException(subject + " " + complaint(), isFatal);
  }

  String complaint() {
    return String.valueOf(getMessage());
  }
}
