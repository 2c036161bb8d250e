package dev.apus.console;

import dev.apus.Job;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.files.RowShape;
import java.io.StringWriter;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** See {@link JobSetup#print}. */
record CountedRows<R>(
    RowShape<R> shape, Comparator<? super R> order, Function<Job, Stream<KeyValue<R, Long>>> scan) {
  /** The first rows in the order, and how many there are in all. */
  record Top<R>(List<R> rows, long total) {}

  void print(Job job, Invocation invocation) {
    UnaryOperator<String> harmless = Terminals.harmlessOnStandardOutput();
    SortedOutput.print(
        scan.apply(job),
        KeyValue.codec(shape.codec(), Codec.LONG),
        Comparator.comparing(KeyValue::key, order),
        invocation,
        (sorted, out) -> {
          StringWriter line = new StringWriter();
          Consumer<R> csv = shape.printTo(line);
          out.write(harmless.apply(line.toString()));
          while (sorted.hasNext()) {
            KeyValue<R, Long> row = sorted.next();
            line.getBuffer().setLength(0);
            csv.accept(row.key());
            String text = harmless.apply(line.toString());
            for (long left = row.value(); left > 0; left--) {
              out.write(text);
            }
          }
        });
  }

  /** Reads all rows, unless it is told to give up, and holds no more than it returns. */
  Top<R> top(Job job, int limit, BooleanSupplier givesUp) {
    PriorityQueue<R> first = new PriorityQueue<>(Collections.reverseOrder(order));
    long total = 0;
    try (Stream<KeyValue<R, Long>> rows = scan.apply(job)) {
      for (Iterator<KeyValue<R, Long>> all = rows.iterator();
          !givesUp.getAsBoolean() && all.hasNext(); ) {
        KeyValue<R, Long> row = all.next();
        total += row.value();
        for (long left = Math.min(row.value(), limit); left > 0; left--) {
          first.add(row.key());
          if (first.size() > limit) {
            first.remove();
          }
        }
      }
    }
    return new Top<>(first.stream().sorted(order).toList(), total);
  }
}
