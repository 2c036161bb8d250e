package dev.apus.internal.model.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Sums against arithmetic without limits, as terms come and go. */
class SumsTest {
  private final Random random = new Random(1);

  @Test
  void doublesGiveTheNearestToTheirExactSumAndMean() {
    List<Double> terms = new ArrayList<>();
    ExactSum sum = ExactSum.SUM.create();
    for (int i = 0; i < 3000; i++) {
      if (terms.size() > random.nextInt(1, 6)) {
        sum = ExactSum.SUM.subtract(sum, terms.remove(random.nextInt(terms.size())));
      } else {
        int scale = List.of(0, 53, 54, -1080, 1023).get(random.nextInt(5));
        terms.add(Math.scalb(random.nextBoolean() ? 1.0 : random.nextDouble(-2, 2), scale));
        sum = ExactSum.SUM.add(sum, terms.get(terms.size() - 1));
      }
      BigDecimal exact =
          terms.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
      BigDecimal mean = exact.divide(BigDecimal.valueOf(terms.size()), new MathContext(1500));
      assertThat(ExactSum.SUM.result(sum))
          .as("the sum of %s", terms)
          .isEqualTo(Double.parseDouble(exact.toString()));
      assertThat(ExactSum.AVERAGE.result(sum).doubleValue())
          .as("the mean of %s", terms)
          .isEqualTo(Double.parseDouble(mean.toString()));
    }
  }

  @Test
  void longsOverflowOnlyIfTheirSumDoes() {
    BigInteger exact = BigInteger.ZERO;
    WideSum sum = WideSum.SUM.create();
    int overflows = 0;
    for (int i = 0; i < 3000; i++) {
      long term = random.nextLong();
      boolean adds =
          exact.bitLength() > Long.SIZE
              ? exact.signum() != Long.signum(term)
              : random.nextBoolean();
      sum = adds ? WideSum.SUM.add(sum, term) : WideSum.SUM.subtract(sum, term);
      exact = adds ? exact.add(BigInteger.valueOf(term)) : exact.subtract(BigInteger.valueOf(term));
      WideSum now = sum;
      if (exact.bitLength() < Long.SIZE) {
        assertThat(WideSum.SUM.result(now)).isEqualTo(exact.longValueExact());
      } else {
        assertThatThrownBy(() -> WideSum.SUM.result(now)).hasMessageContaining("overflows");
        overflows++;
      }
    }
    assertThat(overflows).isBetween(500, 2500);
  }
}
