package dev.apus.soak;

import java.util.SplittableRandom;

/**
 * Orders and payments, each a function of the seed and its number. Record {@code n} is in partition
 * {@code n % PARTITIONS}, and its event time is {@code n} milliseconds, or somewhat less.
 */
record ShopInput(long seed) {
  static final int PARTITIONS = 4;

  /** No record's time is this far behind its number, nor any payment behind its order. */
  static final int REACH = 6_000;

  private static final int USUAL_DISORDER = 1_000;
  private static final int ACCOUNTS_PER_PARTITION = 3_000;
  private static final int SHOPS = 500;

  /** An account's orders are all in one partition, so they have one order of arrival. */
  record Order(long id, long time, int account, int shop, long cents) {}

  /** An order may have no payment, or several. */
  record Payment(long id, long time, long order) {}

  Order order(long n) {
    SplittableRandom random = randomFor(2 * n);
    return new Order(
        n,
        timeOf(n, random),
        random.nextInt(ACCOUNTS_PER_PARTITION) * PARTITIONS + partitionOf(n),
        random.nextInt(SHOPS),
        random.nextInt(1, 100_000));
  }

  Payment payment(long n) {
    SplittableRandom random = randomFor(2 * n + 1);
    return new Payment(n, timeOf(n, random), n - random.nextInt(REACH));
  }

  static int partitionOf(long n) {
    return (int) (n % PARTITIONS);
  }

  /** One record in a hundred straggles, most of those by enough to be late. */
  private static long timeOf(long n, SplittableRandom random) {
    return n - random.nextInt(random.nextInt(100) == 0 ? REACH : USUAL_DISORDER);
  }

  private SplittableRandom randomFor(long index) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + index);
  }
}
