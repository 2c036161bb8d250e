package dev.apus.console;

import dev.apus.KeyEdit;
import dev.apus.console.ControlProtocol.Reply;
import dev.apus.console.ControlProtocol.ShowEdits;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code edits}: prints the changes that were made by hand to a job's state. */
@Command(
    name = "edits",
    description = "Show the last 100 uses of set and delete on a job.",
    sortOptions = false)
final class EditsCommand implements Runnable {
  record Row(
      Instant time, String computation, String state, String key, String change, String value) {
    static Row of(KeyEdit edit) {
      return new Row(
          edit.time(),
          edit.step(),
          edit.state(),
          Formulas.neutralised(edit.key()),
          edit.value().isPresent() ? "set" : "delete",
          Formulas.neutralised(edit.value().orElse("")));
    }
  }

  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  private final Invocation invocation;

  EditsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    stored.read(
        invocation,
        new ShowEdits(),
        (journal, job) -> report(journal.edits(job)).deliverTo(invocation));
  }

  static Reply report(List<KeyEdit> edits) {
    return Reply.showing(new CsvLines<>(Row.class).all(edits.stream().map(Row::of)));
  }
}
