package dev.apus.soak.cluster;

import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.codec.Codec;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;

/**
 * One build of the job, which books deposits to accounts and then to branches. Builds count from 1.
 * Each adds an optional field to the state, and each third adds one to the inbox's records. Each
 * second renames the Swift step and raises its version, so that the build before must drain it.
 */
final class BankBuild {
  private static final String INBOX = "deposits";
  private static final String ACCOUNTS = "accounts";

  /** A deposit in the inbox, which says how long a trail it was sent with. */
  record Slip<T extends Trail>(int account, long amount, int sentLength, T trail) {
    /** A field that was dropped on the way spoils the balance. */
    long checkedAmount() {
      return trail.length() == sentLength ? amount : ~amount;
    }
  }

  record Stored<T extends Trail>(long count, long digest, T trail) {
    Balance balance() {
      return new Balance(count, digest);
    }
  }

  private final int number;
  private final int slipLength;
  private final Codec<Slip<?>> slips;
  private final ValueSpec<Stored<?>> stored;

  BankBuild(int number) {
    this.number = number;
    slipLength = 1 + number / 3;
    slips = withTrail(Slip.class, slipLength);
    stored = States.value("balance", withTrail(Stored.class, number));
  }

  Pipeline pipeline() {
    Pipeline pipeline = Pipeline.named("bank").parallelism(5);
    pipeline
        .inbox(INBOX, slips)
        .keyBy(Slip::account, Codec.INT)
        .transform(ACCOUNTS, slips, booking(Balance::then))
        .keyBy(slip -> Deposit.branchOf(slip.account), Codec.INT)
        .swift(branchesOf(number), slips, booking(Balance::plus))
        .version(1 + number / 2);
    return number % 2 == 0
        ? pipeline.renameStep(branchesOf(number - 1), branchesOf(number))
        : pipeline;
  }

  Teller tellerOf(Job job) {
    Inbox<Slip<?>> inbox = job.inbox(INBOX, slips);
    return new Teller() {
      @Override
      public CompletionStage<Void> send(Deposit deposit) {
        return inbox.send(
            new Slip<>(deposit.account(), deposit.amount(), slipLength, Trail.of(slipLength)),
            "producer-" + deposit.producer(),
            deposit.number());
      }

      @Override
      public CompletionStage<Balance> query(Book book) {
        return job.query(book.isBranch() ? branchesOf(number) : ACCOUNTS, stored, book.number())
            .thenApply(found -> found.map(Stored::balance).orElse(Balance.EMPTY));
      }
    };
  }

  private Processor<KeyedContext<Integer>, Slip<?>, Slip<?>> booking(
      BiFunction<Balance, Long, Balance> book) {
    return (context, out) -> {
      ValueState<Stored<?>> state = context.register(stored);
      Trail trail = Trail.of(number);
      return slip -> {
        Balance before = state.orElse(new Stored<>(0, 0, trail)).balance();
        Balance after = book.apply(before, slip.checkedAmount());
        state.set(new Stored<>(after.count(), after.digest(), trail));
        out.emit(slip);
      };
    };
  }

  private static String branchesOf(int number) {
    return "branches-" + number / 2;
  }

  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  private static <T> Codec<T> withTrail(Class<? extends Record> type, int length) {
    return (Codec<T>) Codec.ofRecord(type, Map.of("trail", Trail.codec(length)));
  }
}
