package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import java.io.IOException;
import java.io.Writer;
import java.util.Comparator;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Prints any number of rows as CSV, in an order. */
final class SortedOutput {
  interface Printer<T> {
    void print(Iterator<T> sorted, Writer out) throws IOException;
  }

  private SortedOutput() {}

  /** Closes the rows. */
  static <T> void print(
      Stream<T> rows,
      Codec<T> codec,
      Comparator<? super T> order,
      String header,
      Function<T, String> line,
      Invocation invocation) {
    print(
        rows,
        codec,
        order,
        invocation,
        (sorted, out) -> {
          out.write(header);
          while (sorted.hasNext()) {
            out.write(line.apply(sorted.next()));
          }
        });
  }

  static <T> void print(
      Stream<T> rows,
      Codec<T> codec,
      Comparator<? super T> order,
      Invocation invocation,
      Printer<T> printer) {
    try (rows;
        ExternalSort<T> sort =
            new ExternalSort<>(codec, order, () -> invocation.scratch().newFolder("table"))) {
      rows.forEach(sort::add);
      Writer out = invocation.results();
      printer.print(sort.sorted(), out);
      out.flush();
    } catch (IOException e) {
      // A reader such as `head` leaves once it has seen enough, which is no failure.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw new ApusException(
            "The table cannot be written to standard output (%s). Send it somewhere else."
                .formatted(e.getMessage()),
            e);
      }
    }
  }
}
