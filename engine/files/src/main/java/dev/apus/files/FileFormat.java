package dev.apus.files;

import java.io.Writer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;

/** How a sink's records become the text of a file. */
interface FileFormat<T> {
  String extension();

  /** Begins a file, and returns what writes each record to it. */
  Consumer<T> begin(Writer out);

  /** A format with one record on each line. */
  record Lines<T>(String extension, Function<T, String> toLine) implements FileFormat<T> {
    @Override
    public Consumer<T> begin(Writer out) {
      return record -> Uncheck.run(() -> out.append(toLine.apply(record)).append('\n'));
    }
  }
}
