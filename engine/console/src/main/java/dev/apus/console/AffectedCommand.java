package dev.apus.console;

import dev.apus.Affected;
import dev.apus.console.ControlProtocol.Reply;
import dev.apus.console.ControlProtocol.ShowAffected;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code affected}: prints what was under way when changed Swift code went on after a crash. */
@Command(
    name = "affected",
    description = "Show the input that --accept-loss-or-repeats may have lost or repeated.",
    sortOptions = false)
final class AffectedCommand implements Runnable {
  /** A row has only the cells of its kind. */
  record Row(
      String computation,
      String kind,
      String key,
      String partition,
      @Nullable Long first,
      @Nullable Long last,
      @Nullable Integer subtask,
      @Nullable Long count) {
    static Row of(Affected affected) {
      String step = affected.step();
      if (affected instanceof Affected.Key key) {
        return new Row(step, "key", Formulas.neutralised(key.key()), "", null, null, null, null);
      }
      if (affected instanceof Affected.Records records) {
        String partition = Formulas.neutralised(records.partition());
        return new Row(
            step,
            "records",
            "",
            partition,
            records.firstOffset(),
            records.lastOffset(),
            null,
            null);
      }
      Affected.Unnamed unnamed = (Affected.Unnamed) affected;
      return new Row(step, "unnamed", "", "", null, null, unnamed.subtask(), unnamed.count());
    }
  }

  @Mixin private StoredJobOptions stored = new StoredJobOptions();

  private final Invocation invocation;

  AffectedCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void run() {
    stored.read(
        invocation,
        new ShowAffected(),
        (journal, job) -> report(journal.affected(job)).deliverTo(invocation));
  }

  static Reply report(List<Affected> affected) {
    return Reply.showing(new CsvLines<>(Row.class).all(affected.stream().map(Row::of)));
  }
}
