package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.JournalReader;
import dev.apus.StoredState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code state}: prints a stored job's keyed and operator state, now or in the past. */
@Command(
    name = "state",
    description = "Show a stopped job's state, now or in the past.",
    sortOptions = false)
final class StateCommand implements Runnable {
  /** What a spreadsheet would take for a formula: a sign that does not begin a plain number. */
  private static final Pattern FORMULA =
      Pattern.compile("(?!-(\\d+(\\.\\d+)?(E[-+]?\\d+)?|Infinity)\\z)[-=+@\t\r\n]");

  record Row(String computation, String state, String key, String value) {
    static Row of(StoredState.Row row) {
      return new Row(row.step(), row.state(), asText(row.key()), asText(row.value()));
    }
  }

  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Option(names = "--key", paramLabel = "K", description = "Only this key's state.")
  private @Nullable String key;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      converter = Converters.Time.class,
      description = "As of this time, such as 2026-03-01T12:00:00Z. The job needs --retain.")
  private @Nullable Instant at;

  private final Invocation invocation;

  StateCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    try (JournalReader journal = stored.open()) {
      String job = stored.jobIn(journal);
      print(at == null ? journal.state(job) : journal.stateAt(job, at), invocation.results());
    } catch (UncheckedIOException e) {
      // A reader such as `head` leaves once it has seen enough, which is no failure.
      if (!"Broken pipe".equals(e.getMessage())) {
        throw new ApusException(
            "The state cannot be written to standard output (%s). Send it somewhere else."
                .formatted(e.getMessage()),
            e);
      }
    }
  }

  private void print(StoredState state, Writer out) {
    CsvLines<Row> csv = new CsvLines<>(Row.class);
    writing(() -> out.write(csv.header()));
    Consumer<StoredState.Row> each = row -> writing(() -> out.write(csv.line(Row.of(row))));
    if (key == null) {
      state.forEach(each);
    } else {
      state.forKey(key, each);
    }
    writing(out::flush);
  }

  private interface Write {
    void run() throws IOException;
  }

  private static void writing(Write write) {
    try {
      write.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static String asText(String cell) {
    return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }
}
