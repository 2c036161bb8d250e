package dev.apus.soak.cluster;

/** What has been booked to an account or a branch. */
record Balance(long count, long digest) {
  static final Balance EMPTY = new Balance(0, 0);

  private static final long ODD = 0x9E3779B97F4A7C15L;

  /** An account has one producer, so the order of its deposits is known, and counts. */
  Balance then(long amount) {
    return new Balance(count + 1, digest * ODD + amount);
  }

  /** A branch gets its deposits in any order. */
  Balance plus(long amount) {
    return new Balance(count + 1, digest + amount);
  }

  static Balance parse(String text) {
    String[] words = text.split(" ", 2);
    return new Balance(Long.parseLong(words[0]), Long.parseLong(words[1]));
  }

  String toText() {
    return count + " " + digest;
  }
}
