package dev.apus.benchmarks.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import org.junit.jupiter.api.Test;

class BlobsTest {
  @Test
  void eachValueCountsOneMoreUpdate() {
    assertThat(Blobs.count(Blobs.next(7, Blobs.next(7, null)))).isEqualTo(2);
  }

  @Test
  void anotherKeysValueFails() {
    assertThatIllegalStateException().isThrownBy(() -> Blobs.next(8, Blobs.next(7, null)));
  }

  @Test
  void aFlippedBitFails() {
    byte[] blob = Blobs.next(7, null);
    blob[Blobs.BYTES - 1] ^= 1;
    assertThatIllegalStateException().isThrownBy(() -> Blobs.next(7, blob));
  }
}
