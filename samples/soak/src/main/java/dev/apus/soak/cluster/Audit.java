package dev.apus.soak.cluster;

import dev.apus.soak.SoakFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Judges the answers to queries by what was sent, and by what was answered before. */
final class Audit {
  /**
   * A query that is under way.
   *
   * @param floor the highest count that any node had answered when it was asked
   */
  record Question(Book book, long floor) {}

  /** The balances after each deposit, in the order in which those were first sent. */
  private final Map<Book, List<Balance>> histories = new HashMap<>();

  private final Map<Book, Long> highest = new HashMap<>();

  void add(Deposit deposit) {
    Book account = Book.account(deposit.account());
    Book branch = Book.branch(Deposit.branchOf(deposit.account()));
    historyOf(account).add(due(account).then(deposit.amount()));
    historyOf(branch).add(due(branch).plus(deposit.amount()));
  }

  Question ask(Book book) {
    return new Question(book, highest.getOrDefault(book, 0L));
  }

  /** Throws if the answer is wrong. */
  void check(Question question, Balance answer, String from) {
    Book book = question.book;
    String said = "%s said that %s has %d deposits".formatted(from, book.toText(), answer.count());
    long sent = due(book).count();
    if (answer.count() < question.floor) {
      throw new SoakFailure(
          "An answer went back: %s, though %d had been answered before it was asked."
              .formatted(said, question.floor));
    }
    if (answer.count() > sent) {
      throw new SoakFailure("A send counts twice: %s, of %d sent.".formatted(said, sent));
    }
    boolean isKnown = !book.isBranch() || answer.count() == sent;
    if (isKnown && !answer.equals(historyOf(book).get((int) answer.count()))) {
      throw new SoakFailure(
          "A send is lost, repeated or changed: %s, but not the first so many.".formatted(said));
    }
    highest.merge(book, answer.count(), Math::max);
  }

  /** How many deposits each book has been sent. */
  Map<Book, Long> sentCounts() {
    Map<Book, Long> counts = new HashMap<>();
    Book.ALL.forEach(book -> counts.put(book, due(book).count()));
    return counts;
  }

  /** The books that no answer has shown with so many deposits yet. */
  List<Book> behind(Map<Book, Long> counts) {
    return Book.ALL.stream()
        .filter(book -> highest.getOrDefault(book, 0L) < counts.getOrDefault(book, 0L))
        .toList();
  }

  private Balance due(Book book) {
    List<Balance> history = historyOf(book);
    return history.get(history.size() - 1);
  }

  private List<Balance> historyOf(Book book) {
    return histories.computeIfAbsent(book, unused -> new ArrayList<>(List.of(Balance.EMPTY)));
  }
}
