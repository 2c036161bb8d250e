package dev.apus.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.SinkContext.Position;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** What the journal keeps for a database stays readable and bounded, and damage to it is told. */
class StagedRowsTest {
  private static final byte[] STAGED =
      HexFormat.of().parseHex("0112" + "0002696e020161" + "01040162" + "00000000");

  private final StagedRows<String> rows = new StagedRows<>(Codec.STRING);

  @Example
  void theFormatIsPinned() {
    List<SourcedRecord<String>> all =
        List.of(
            new SourcedRecord<>(new Position("in", 1), "a"),
            new SourcedRecord<>(new Position("in", 2), "b"),
            new SourcedRecord<>(SourcedRecord.NOWHERE, ""));
    all.forEach(row -> rows.add(row.from(), row.record()));
    assertThat(rows.take(9)).isEqualTo(STAGED);
    assertThat(rows.read(STAGED)).isEqualTo(new StagedRows.Epoch<>(9, all));
  }

  @Example
  void anEpochEndsAtItsRowsOrItsBytes() {
    assertThat(rowsUntilFull("")).isEqualTo(20_000);
    assertThat(rowsUntilFull("x".repeat(1 << 18))).isEqualTo(4);
  }

  /** Rows are not counted, so they may end after any. */
  @Example
  void rowsAreRefusedIfCutAnywhereButBetweenTwo() {
    List<Integer> ends = List.of(9, 13);
    for (int length = 0; length < STAGED.length; length++) {
      byte[] cut = Arrays.copyOf(STAGED, length);
      if (ends.contains(length)) {
        assertThat(rows.read(cut).rows()).hasSize(ends.indexOf(length) + 1);
      } else {
        assertThatThrownBy(() -> rows.read(cut), "cut at %d", length)
            .isInstanceOf(ApusException.class)
            .hasMessageContaining("Restore a copy");
      }
    }
  }

  @Property(seed = "1")
  void damagedRowsAreRowsOrAnError(@ForAll Random random) {
    byte[] bytes =
        Arrays.copyOf(STAGED, random.nextBoolean() ? STAGED.length : random.nextInt(1, 24));
    // A run of 0xff makes a huge count or number.
    int at = random.nextInt(bytes.length);
    Arrays.fill(bytes, Math.max(0, at - random.nextInt(2) * random.nextInt(9)), at, (byte) 0xff);
    bytes[at] = (byte) random.nextInt(random.nextBoolean() ? 8 : 256);
    try {
      StagedRows.Epoch<String> epoch = rows.read(bytes);
      assertThat(epoch.number()).isNotNegative();
      assertThat(epoch.rows()).isNotEmpty().hasSizeLessThan(bytes.length);
    } catch (ApusException e) {
      assertThat(e.getMessage()).containsPattern("Restore a copy|newer release");
    }
  }

  @Example
  void aRefusalThatQuotesAHugeValueIsPutOnOneLineInOnePass() {
    String value = "\"" + " ".repeat(1 << 20) + "\"";
    assertThat(SqlErrors.textOf(new SQLException("ERROR: bad " + value + " \n\n  Where: here.")))
        .isEqualTo("bad " + value + "; Where: here");
  }

  private int rowsUntilFull(String record) {
    while (!rows.isFull()) {
      rows.add(SourcedRecord.NOWHERE, record);
    }
    return rows.read(rows.take(1)).rows().size();
  }
}
