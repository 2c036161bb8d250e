package dev.apus.internal.protocol.migration;

import dev.apus.Affected;
import dev.apus.codec.Codec;
import dev.apus.internal.execution.commit.Versioned;
import dev.apus.internal.persistence.LedgerRecord;
import dev.apus.internal.protocol.manifest.LayoutChange;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ledger that keeps what a waived replay has noted in its commits, once those are gone. */
public final class AffectedAccount {
  private static final int FORMAT = 1;
  private static final String INFIX = "/affected/";
  private static final Codec<List<Affected>> CODEC = Codec.listOf(Codec.ofSealed(Affected.class));

  private final LedgerAccess ledgers;
  private final String id;
  private LedgerAccess.@Nullable LedgerWriter writer;
  private long count;

  AffectedAccount(LedgerAccess ledgers, String job, LayoutChange change) {
    this.ledgers = ledgers;
    id =
        String.format(
            Locale.ROOT,
            "%s%s%010d/%010d",
            job,
            INFIX,
            change.from().generation(),
            change.to().generation());
  }

  /** All of a job's accounts, each entry once. The function reads one of the ledgers. */
  public static List<Affected> of(
      String job, Collection<String> ledgerIds, BiConsumer<String, Consumer<LedgerRecord>> read) {
    // A migration that was broken off may have left one too, so only each generation's last counts.
    Map<String, String> latest = new TreeMap<>();
    ledgerIds.stream()
        .filter(id -> id.startsWith(job + INFIX))
        .sorted()
        .forEach(id -> latest.put(id.substring(0, id.lastIndexOf('/')), id));
    Set<Affected> all = new LinkedHashSet<>();
    Map<Map.Entry<String, Integer>, Long> unnamed = new LinkedHashMap<>();
    Consumer<Affected> add =
        entry -> {
          if (entry instanceof Affected.Unnamed some) {
            unnamed.merge(Map.entry(some.step(), some.subtask()), some.count(), Long::sum);
          } else {
            all.add(entry);
          }
        };
    latest
        .values()
        .forEach(
            id ->
                read.accept(
                    id, record -> Versioned.read(FORMAT, CODEC, record.payload()).forEach(add)));
    unnamed.forEach(
        (subtask, sum) -> all.add(new Affected.Unnamed(subtask.getKey(), subtask.getValue(), sum)));
    return List.copyOf(all);
  }

  void add(List<Affected> affected) {
    if (!affected.isEmpty()) {
      writer = writer == null ? ledgers.create(id) : writer;
      writer.append(Versioned.write(FORMAT, CODEC, affected, 0));
      count += affected.size();
    }
  }

  /** Returns how many entries it was given. */
  long finish() {
    if (writer != null) {
      writer.finish(Versioned.write(FORMAT, CODEC, List.of(), 0));
    }
    return count;
  }
}
