package dev.apus.benchmarks.nexmark.workload;

import dev.apus.benchmarks.workload.SplitMix;

/** A few random numbers that follow from a seed, at one step of a congruential generator each. */
final class Dice {
  private long state;

  Dice(long seed) {
    state = SplitMix.hash(seed);
  }

  int below(int bound) {
    state = state * 0xD1342543DE82EF95L + 1;
    return (int) (((state >>> 32) * bound) >>> 32);
  }

  int placeIn(String[] texts) {
    return below(texts.length);
  }
}
