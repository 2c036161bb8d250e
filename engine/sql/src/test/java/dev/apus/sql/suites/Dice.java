package dev.apus.sql.suites;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The choices that one seed makes. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    // The first draws of neighbouring seeds are alike unless the seeds are spread.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  /** From 0 up to but without the bound. */
  int below(int bound) {
    return random.nextInt(bound);
  }

  int between(int least, int most) {
    return least + below(most - least + 1);
  }

  boolean oneIn(int cases) {
    return below(cases) == 0;
  }

  String pick(String... choices) {
    return choices[below(choices.length)];
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  <T> List<T> shuffled(List<T> items) {
    List<T> copy = new ArrayList<>(items);
    Collections.shuffle(copy, random);
    return copy;
  }
}
