package dev.apus.internal.protocol.manifest;

import dev.apus.KeyEdit;
import dev.apus.internal.protocol.subtask.StateEdit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The edits of a job's state. One is stored here before any subtask hears of it, and stays whole
 * until a checkpoint covers it, since a replay needs it again.
 *
 * @param count how many have ever been numbered
 * @param forgotten the highest number that has been dropped from the entries
 */
public record EditLog(int count, int forgotten, List<Entry> entries) {
  /** Each is in every directive to its subtask, and in every write of the manifest. */
  public static final int MAX_OPEN = 16;

  static final EditLog NONE = new EditLog(0, 0, List.of());

  private static final int MAX_KEPT = 100;

  /** One edit, and how people are shown it. */
  public record Entry(StateEdit edit, KeyEdit shown, boolean isCommitted) {}

  /** What nodes are told. */
  public record Summary(int count, int forgotten, Map<Long, Boolean> isCommittedById) {
    public static final Summary NONE = EditLog.NONE.summary();
  }

  public List<StateEdit> open() {
    return entries.stream().filter(entry -> !entry.isCommitted).map(Entry::edit).toList();
  }

  public boolean isFull() {
    return open().size() >= MAX_OPEN;
  }

  /**
   * Whether an edit is certain not to have been taken.
   *
   * @param after a count up to which it is known to be absent
   */
  public boolean lacks(StateEdit edit, int after) {
    return after >= forgotten && entries.stream().noneMatch(entry -> entry.edit.id() == edit.id());
  }

  public EditLog plus(StateEdit edit, KeyEdit shown) {
    List<Entry> all = new ArrayList<>(entries);
    all.add(new Entry(edit.numbered(count + 1), shown, false));
    int dropped = forgotten;
    while (all.size() > MAX_KEPT && all.get(0).isCommitted) {
      dropped = all.remove(0).edit.number();
    }
    return new EditLog(count + 1, dropped, all);
  }

  public EditLog committing(Predicate<StateEdit> which) {
    return with(
        entries.stream()
            .map(
                entry ->
                    !entry.isCommitted && which.test(entry.edit)
                        ? new Entry(entry.edit.withoutContent(), entry.shown, true)
                        : entry));
  }

  public Summary summary() {
    return new Summary(
        count,
        forgotten,
        entries.stream().collect(Collectors.toMap(entry -> entry.edit.id(), Entry::isCommitted)));
  }

  /** An edit that is still open after a drain came too late for it, and has had no effect. */
  EditLog drained() {
    return with(entries.stream().filter(Entry::isCommitted));
  }

  private EditLog with(Stream<Entry> others) {
    return new EditLog(count, forgotten, others.toList());
  }
}
