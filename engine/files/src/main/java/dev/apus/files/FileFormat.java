package dev.apus.files;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;

/** How a sink's records become the bytes of a file. */
interface FileFormat<T> {
  String extension();

  Rows<T> begin(OutputStream out) throws IOException;

  /** The writer of one file. */
  interface Rows<T> {
    /** Returns about how many characters the record took. */
    int write(T record) throws IOException;

    void flush() throws IOException;
  }

  static <T> FileFormat<T> ofLines(String extension, Function<T, String> toLine) {
    return new FileFormat<>() {
      @Override
      public String extension() {
        return extension;
      }

      @Override
      public Rows<T> begin(OutputStream out) {
        Writer text = new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
        return new Rows<>() {
          @Override
          public int write(T record) throws IOException {
            String line = toLine.apply(record);
            text.append(line).append('\n');
            return line.length() + 1;
          }

          @Override
          public void flush() throws IOException {
            text.flush();
          }
        };
      }
    };
  }
}
