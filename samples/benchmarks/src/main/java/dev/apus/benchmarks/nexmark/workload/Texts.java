package dev.apus.benchmarks.nexmark.workload;

/** Pools of random texts, since making one for each event would take longer than most queries. */
final class Texts {
  private static final int POOL_SIZE = 1024;

  static final String[] STATES = {"AZ", "CA", "ID", "OR", "WA", "WY"};
  static final String[] CITIES = pool(1, 10, 4, 13);
  static final String[] NAMES = pool(2, 99, 9, 14);
  static final String[] EMAILS = pool(3, POOL_SIZE, 11, 15);
  static final String[] CREDIT_CARDS = pool(4, POOL_SIZE, 19, 19);
  static final String[] ITEMS = pool(5, POOL_SIZE, 3, 19);
  static final String[] DESCRIPTIONS = pool(6, POOL_SIZE, 3, 99);

  // These pad a person to a mean of 200 bytes, an auction to 500 and a bid to 100.
  static final String[] PERSON_EXTRAS = padding(7, 138);
  static final String[] AUCTION_EXTRAS = padding(8, 390);
  static final String[] BID_EXTRAS = padding(9, 68);

  private Texts() {}

  private static String[] padding(long seed, int meanLength) {
    return pool(seed, POOL_SIZE, meanLength - meanLength / 5, meanLength + meanLength / 5);
  }

  static String[] pool(long seed, int size, int shortest, int longest) {
    Dice dice = new Dice(seed);
    String[] pool = new String[size];
    for (int i = 0; i < size; i++) {
      char[] letters = new char[shortest + dice.below(longest - shortest + 1)];
      for (int at = 0; at < letters.length; at++) {
        letters[at] = (char) ('a' + dice.below(26));
      }
      pool[i] = new String(letters);
    }
    return pool;
  }
}
