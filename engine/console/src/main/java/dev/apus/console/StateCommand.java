package dev.apus.console;

import dev.apus.ApusException;
import dev.apus.JournalReader;
import dev.apus.StoredState;
import dev.apus.console.ControlProtocol.Reply;
import dev.apus.console.ControlProtocol.ShowKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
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
  record Row(String computation, String state, String key, String value) {
    static Row of(StoredState.Row row) {
      return new Row(
          row.step(),
          row.state(),
          Formulas.neutralised(row.key()),
          Formulas.neutralised(row.value()));
    }
  }

  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  @Option(
      names = "--key",
      paramLabel = "K",
      description = "Only this key's state. The job may then be running.")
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
    try {
      if (key != null && at == null) {
        stored.read(invocation, new ShowKey(key), this::print);
      } else {
        try (JournalReader journal = stored.open()) {
          print(journal, stored.jobIn(journal));
        }
      }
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

  static Reply report(List<StoredState.Row> rows) {
    return Reply.showing(new CsvLines<>(Row.class).all(rows.stream().map(Row::of)));
  }

  private void print(JournalReader journal, String job) {
    StoredState state = at == null ? journal.state(job) : journal.stateAt(job, at);
    Writer out = invocation.results();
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
}
