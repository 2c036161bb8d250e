package dev.apus.soak.cluster;

import java.util.concurrent.CompletionStage;

/** One node's way into the job. */
interface Teller {
  CompletionStage<Void> send(Deposit deposit);

  CompletionStage<Balance> query(Book book);
}
