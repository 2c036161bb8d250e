package dev.apus.internal.execution.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.codec.Decoder;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.KeyWords;
import dev.apus.internal.sharding.Positions;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Values;
import dev.apus.internal.sharding.Watermark;
import dev.apus.support.DamagedBytes;
import dev.apus.support.StoredJob;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The records of subtasks' ledgers, and the batches in them, on damaged bytes. */
class DamagedCommitsTest {
  private static final List<Codec<Object>> LANES = List.of(Codecs.erased(Codec.STRING));

  private static final Codec<Object> NOTHING =
      new Codec<>() {
        @Override
        public void encode(Object value, Encoder out) {}

        @Override
        public Object decode(Decoder in) {
          return "tick";
        }

        @Override
        public Schema schema() {
          return Schema.opaque("tick");
        }
      };

  @Test
  void theCommitOfEveryKindOfSubtask() {
    for (String step : List.of("words", StoredJob.KEEPER, "count", "out")) {
      DamagedBytes.feed(
          StoredJob.DRAINED.largestCommitOf(step), ApusException.class, Commit::fromBytes);
    }
  }

  @Test
  void aLaterFormatIsToldFromDamage() {
    byte[] commit = StoredJob.DRAINED.largestCommitOf("count");
    assertThatThrownBy(() -> Commit.fromBytes(Arrays.copyOf(commit, commit.length + 1)))
        .hasMessageContainingAll("damaged", "Restore");
    assertThatThrownBy(() -> Commit.fromBytes(new byte[] {0})).hasMessageContaining("damaged");
    assertThatThrownBy(() -> Commit.fromBytes(new byte[] {4})).hasMessageContaining("Upgrade");
  }

  @Test
  void storedBatchesWithEveryColumn() {
    byte[] longKey = Codec.STRING.toBytes("a key that is long");
    Rows rows =
        new Rows(
            new Values.OfObjects(new Object[] {"x", "yy", ""}),
            new long[] {
              KeyWords.word(new byte[] {1}, 1),
              KeyWords.NULL,
              KeyWords.word(longKey, longKey.length)
            },
            new byte[][] {null, null, longKey},
            new long[] {5, 3, 900},
            new boolean[] {false, true, false},
            new Positions(new String[] {"p", "q", "p"}, new long[] {1, 1, 2}),
            new String[] {"1", "2", "3"});
    Encoder out = new Encoder();
    StoredBatches.write(0, 1, new BatchContent(rows, Watermark.START, 9, 400), LANES.get(0), out);
    StoredBatches.write(0, 2, BatchContent.empty(10), LANES.get(0), out);
    DamagedBytes.of(out.toByteArray())
        .passingCuts(2, "batches are not counted, so they may end before either")
        .feed(
            ApusException.class,
            bytes ->
                StoredBatches.read(bytes, LANES::get, (lane, number, batch) -> use(batch.rows())));
  }

  @Test
  void recordsThatTakeNoBytesAreNotTakenForDamage() {
    Object[] ticks = Collections.nCopies(100, "tick").toArray();
    Rows rows = new Rows(new Values.OfObjects(ticks), null, null, null, null, null, null);
    Encoder out = new Encoder();
    StoredBatches.writeContent(new BatchContent(rows, Watermark.START, 0, 0), NOTHING, out);
    assertThat(
            StoredBatches.readContent(NOTHING, new Decoder(out.toByteArray()))
                .rows()
                .values()
                .toList())
        .containsExactly(ticks);
  }

  /** As a receiver would, which trusts the columns to fit each other. */
  private static void use(Rows rows) {
    for (int i = 0; i < rows.size(); i++) {
      if (rows.positions() != null) {
        assertThat(rows.positions().partition(i)).isNotNull();
      }
      if (rows.keys() != null && rows.keys()[i] != KeyWords.NULL) {
        assertThat(
                KeyWords.bytes(rows.keys()[i], rows.longKeys() == null ? null : rows.longKeys()[i]))
            .isNotNull();
      }
    }
  }
}
