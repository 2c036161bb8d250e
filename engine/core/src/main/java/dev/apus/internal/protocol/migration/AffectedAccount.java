package dev.apus.internal.protocol.migration;

import dev.apus.Affected;
import dev.apus.codec.Codec;
import dev.apus.internal.execution.commit.Versioned;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ledger that keeps what a waived replay has noted in its commits, once those are gone. A
 * migration that was broken off may leave one too, so readers pass over repeats.
 */
public final class AffectedAccount {
  private static final int FORMAT = 1;
  private static final String INFIX = "/affected/";
  private static final Codec<List<Affected>> CODEC = Codec.listOf(Codec.ofSealed(Affected.class));

  private final LedgerAccess ledgers;
  private final String id;
  private LedgerAccess.@Nullable LedgerWriter writer;
  private long count;

  AffectedAccount(LedgerAccess ledgers, String job, int generation) {
    this.ledgers = ledgers;
    id = job + INFIX + generation;
  }

  public static boolean isLedgerOf(String job, String ledgerId) {
    return ledgerId.startsWith(job + INFIX);
  }

  public static List<Affected> fromBytes(byte[] record) {
    return Versioned.read(FORMAT, CODEC, record);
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
