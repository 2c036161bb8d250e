package dev.apus.soak;

/** The text of the output. Each row names what it is about, so no two are equal. */
final class ExpectedRows {
  private ExpectedRows() {}

  static String balance(long order, int account, long balance) {
    return "balance," + order + "," + account + "," + balance;
  }

  static String basket(long basket, int orders, long balances) {
    return "basket," + basket + "," + orders + "," + balances;
  }

  static String takings(int shop, long windowEnd, long orders, long cents) {
    return "takings," + shop + "," + windowEnd + "," + orders + "," + cents;
  }

  static String paid(long order, long payment) {
    return "paid," + order + "," + payment;
  }

  static String unpaid(long order) {
    return "unpaid," + order;
  }

  static String late(String where, long id) {
    return "late," + where + "," + id;
  }
}
