package dev.apus.files;

/**
 * What is settled about a file when its reading begins. Positions hold it, so that the file reads
 * the same again whatever has become of the job's options and of the files beside it.
 *
 * @param charset empty while nothing has named one
 * @param header that of the file before a rotation, if this one has none
 * @param isTorn whether the first line is the rest of that file's last
 */
record FilePreamble(String charset, String header, boolean isTorn) {
  static final FilePreamble PLAIN = new FilePreamble("", "", false);

  /** An empty name changes nothing. */
  FilePreamble in(String other) {
    return other.isEmpty() ? this : new FilePreamble(other, header, isTorn);
  }
}
