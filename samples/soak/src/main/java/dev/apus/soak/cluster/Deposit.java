package dev.apus.soak.cluster;

import java.util.SplittableRandom;

/** A producer's numbered record. */
record Deposit(int producer, long number, int account, long amount) {
  static final int PRODUCERS = 8;
  static final int ACCOUNTS = 24;

  /** Shares no factor with the others, so each branch hears many accounts and producers. */
  static final int BRANCHES = 7;

  static Deposit draw(int producer, long number, SplittableRandom random) {
    int account = producer + PRODUCERS * random.nextInt(ACCOUNTS / PRODUCERS);
    return new Deposit(producer, number, account, random.nextLong());
  }

  static int branchOf(int account) {
    return account % BRANCHES;
  }

  static Deposit parse(String text) {
    String[] words = text.split(" ", 4);
    return new Deposit(
        Integer.parseInt(words[0]),
        Long.parseLong(words[1]),
        Integer.parseInt(words[2]),
        Long.parseLong(words[3]));
  }

  String toText() {
    return producer + " " + number + " " + account + " " + amount;
  }
}
