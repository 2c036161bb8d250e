package dev.apus.soak.cluster;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An account or a branch: a key of the job, whose balance can be queried. */
record Book(boolean isBranch, int number) {
  static final List<Book> ALL =
      Stream.concat(
              IntStream.range(0, Deposit.ACCOUNTS).mapToObj(Book::account),
              IntStream.range(0, Deposit.BRANCHES).mapToObj(Book::branch))
          .toList();

  static Book account(int number) {
    return new Book(false, number);
  }

  static Book branch(int number) {
    return new Book(true, number);
  }

  static Book parse(String text) {
    String[] words = text.split(" ", 2);
    return new Book(words[0].equals("branch"), Integer.parseInt(words[1]));
  }

  String toText() {
    return (isBranch ? "branch " : "account ") + number;
  }
}
