package dev.apus.internal.execution.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.schema.Codecs;
import dev.apus.internal.execution.column.RecordColumns;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When a read may leave records unmeasured. */
class ReadChecksumTest {
  private static final long ROOMY = Long.MAX_VALUE;

  @Test
  void onlyAfterManySmallRecords() {
    ReadChecksum checksum = checksum(false);
    assertThat(checksum.add("small", ROOMY)).isZero();
    addMany(checksum);
    long before = checksum.size();
    int unmeasured = checksum.add("x".repeat(100), ROOMY);
    assertThat(unmeasured).isPositive();
    assertThat(checksum.size() - before).isGreaterThan(100L * (1 + unmeasured));

    assertThat(checksum.add("x".repeat(10_000), ROOMY)).isZero();
    addMany(checksum);
    assertThat(checksum.add("small", ROOMY)).isZero();
  }

  @Test
  void notIfTheyWouldFillTheSlice() {
    ReadChecksum checksum = checksum(false);
    addMany(checksum);
    checksum.endSlice();
    assertThat(checksum.add("x".repeat(1000), 10_000)).isZero();
    assertThat(checksum.size()).isLessThan(2000);
  }

  @Test
  void notIfTheirValuesAreInTheChecksum() {
    ReadChecksum checksum = checksum(true);
    addMany(checksum);
    assertThat(checksum.add("small", ROOMY)).isZero();
  }

  private static ReadChecksum checksum(boolean coversValues) {
    return new ReadChecksum(
        Codecs.erased(Codec.STRING), RecordColumns.ofBatches(false), coversValues);
  }

  private static void addMany(ReadChecksum checksum) {
    IntStream.range(0, 200_000).forEach(i -> checksum.add("small", ROOMY));
  }
}
