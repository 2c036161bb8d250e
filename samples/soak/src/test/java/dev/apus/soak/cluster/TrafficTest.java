package dev.apus.soak.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.ApusException;
import dev.apus.soak.SoakFailure;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** The checks, against a bank in memory that has one bug at a time. */
class TrafficTest {
  private static final long UNLUCKY = 20;

  private final Traffic traffic = new Traffic(7);

  private static class Bank implements Teller {
    final Map<Book, Balance> balances = new HashMap<>();
    final Map<Integer, Long> numbers = new HashMap<>();

    @Override
    public CompletionStage<Void> send(Deposit deposit) {
      if (deposit.number() > numbers.getOrDefault(deposit.producer(), 0L)) {
        numbers.put(deposit.producer(), deposit.number());
        book(deposit);
      }
      return CompletableFuture.completedStage(null);
    }

    @Override
    public CompletionStage<Balance> query(Book book) {
      return CompletableFuture.completedStage(balanceOf(book));
    }

    void book(Deposit deposit) {
      Book account = Book.account(deposit.account());
      balances.put(account, balanceOf(account).then(deposit.amount()));
      bookToBranch(deposit);
    }

    void bookToBranch(Deposit deposit) {
      Book branch = Book.branch(Deposit.branchOf(deposit.account()));
      balances.put(branch, balanceOf(branch).plus(deposit.amount()));
    }

    Balance balanceOf(Book book) {
      return balances.getOrDefault(book, Balance.EMPTY);
    }
  }

  @Test
  void aSoundBankPassesThoughANodeLosesAllItsAnswers() {
    Bank bank = new Bank();
    traffic.add(
        new Teller() {
          @Override
          public CompletionStage<Void> send(Deposit deposit) {
            return bank.send(deposit).thenCompose(done -> lost());
          }

          @Override
          public CompletionStage<Balance> query(Book book) {
            return lost();
          }
        });

    run(bank);

    assertThat(traffic.missing()).isEmpty();
    assertThat(traffic.isAllAcknowledged()).isTrue();
    assertThat(traffic.figures().repeats()).isPositive();
    assertThat(traffic.figures().acknowledged())
        .isEqualTo(bank.numbers.values().stream().mapToLong(Long::longValue).sum());
  }

  @Test
  void anAcknowledgedSendThatIsLostFails() {
    assertFails(
        new Bank() {
          @Override
          void book(Deposit deposit) {
            if (deposit.number() != UNLUCKY) {
              super.book(deposit);
            }
          }
        },
        "A send is lost, repeated or changed");
  }

  @Test
  void aSendThatNeverReachesItsBranchStaysMissing() {
    run(
        new Bank() {
          @Override
          void bookToBranch(Deposit deposit) {
            if (deposit.number() != UNLUCKY || deposit.producer() != 0) {
              super.bookToBranch(deposit);
            }
          }
        });

    assertThat(traffic.missing()).singleElement().matches(Book::isBranch);
  }

  @Test
  void aSendThatCountsTwiceFails() {
    assertFails(
        new Bank() {
          @Override
          void book(Deposit deposit) {
            super.book(deposit);
            if (deposit.number() == UNLUCKY) {
              super.book(deposit);
            }
          }
        },
        "A send counts twice");
  }

  @Test
  void aBranchWithTheRightCountOfTheWrongSendsFails() {
    assertFails(
        new Bank() {
          @Override
          void bookToBranch(Deposit deposit) {
            super.bookToBranch(
                deposit.number() == UNLUCKY
                    ? new Deposit(deposit.producer(), UNLUCKY, deposit.account(), 1)
                    : deposit);
          }
        },
        "A send is lost, repeated or changed");
  }

  @Test
  void aNodeThatAnswersFromStaleStateFails() {
    Bank bank = new Bank();
    traffic.add(
        new Bank() {
          @Override
          public CompletionStage<Void> send(Deposit deposit) {
            return bank.send(deposit);
          }
        });

    assertFails(bank, "An answer went back");
  }

  @Test
  void aSendThatFailsOnALiveNodeFails() {
    assertFails(
        new Bank() {
          @Override
          public CompletionStage<Void> send(Deposit deposit) {
            return CompletableFuture.failedStage(new ApusException("no room"));
          }
        },
        "The send of");
  }

  @Test
  void aQueryThatFailsOnALiveNodeFails() {
    assertFails(
        new Bank() {
          @Override
          public CompletionStage<Balance> query(Book book) {
            return CompletableFuture.failedStage(new ApusException("closed"));
          }
        },
        "The query of");
  }

  @Test
  void aSendThatIsNeverAnsweredStaysOpen() {
    Bank bank =
        new Bank() {
          @Override
          public CompletionStage<Void> send(Deposit deposit) {
            return deposit.number() == UNLUCKY ? new CompletableFuture<>() : super.send(deposit);
          }
        };
    traffic.add(bank);

    tick(200);

    assertThat(traffic.isAllAcknowledged()).isFalse();
    assertThat(traffic.openCallsTo(bank)).isPositive();
  }

  @Test
  void aFieldThatIsDroppedOnTheWayChangesTheAmount() {
    assertThat(new BankBuild.Slip<>(1, 5, 3, Trail.of(3)).checkedAmount()).isEqualTo(5);
    assertThat(new BankBuild.Slip<>(1, 5, 3, Trail.of(2)).checkedAmount()).isNotEqualTo(5);
  }

  private void assertFails(Bank bank, String start) {
    assertThatThrownBy(() -> run(bank))
        .isInstanceOf(SoakFailure.class)
        .hasMessageStartingWith(start);
  }

  private void run(Bank bank) {
    traffic.add(bank);
    tick(200);
    traffic.stopProducing();
    traffic.mark();
    tick(1000);
    traffic.askAll();
    traffic.check();
  }

  private void tick(int times) {
    for (int tick = 0; tick < times; tick++) {
      traffic.tick();
    }
  }

  private static <T> CompletionStage<T> lost() {
    return CompletableFuture.failedStage(new NodeLost("node-1"));
  }
}
