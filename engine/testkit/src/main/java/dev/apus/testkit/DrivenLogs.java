package dev.apus.testkit;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.Inbox;
import dev.apus.Received;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Unchecked;
import dev.apus.internal.drivers.log.LogInbox;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.log.Identified;
import dev.apus.internal.model.log.LogSpec;
import dev.apus.internal.protocol.log.JobLogs;
import dev.apus.internal.protocol.log.LogAppend;
import dev.apus.internal.protocol.log.LogHandle;
import dev.apus.internal.protocol.manifest.Build;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;

/** The inboxes and subscriptions of a {@link DrivenJob}. */
final class DrivenLogs {
  private final TestRun run;

  /** As the pipeline declares them, for checking names and codecs. None of them is opened. */
  private final JobLogs<LogHandle> declared;

  private final Map<String, DrivenSubscription<?>> subscribers = new ConcurrentHashMap<>();

  DrivenLogs(TestRun run) {
    this.run = run;
    Graph own = run.tested.own;
    declared = new JobLogs<>(own, Build.of(own, ""), spec -> handleOf(spec.name()));
  }

  <T> Inbox<T> inbox(String name, Codec<T> codec) {
    declared.check(name, LogSpec.Kind.INBOX, codec);
    Codec<T> own = Unchecked.cast(run.tested.source(name).codec());
    return new LogInbox<>(
        name, own, () -> false, Optional::empty, append -> run.turns.get(() -> send(name, append)));
  }

  <T> Flow.Publisher<Received<T>> subscription(String name, Codec<T> codec) {
    declared.check(name, LogSpec.Kind.SUBSCRIPTION, Identified.codec(codec));
    return subscriber -> {
      DrivenSubscription<T> own =
          new DrivenSubscription<>(
              run,
              run.turns.get(() -> handleOf(name)),
              requireNonNull(subscriber),
              ended -> subscribers.remove(name, ended));
      if (subscribers.putIfAbsent(name, own) == null) {
        own.wake();
      } else {
        own.fail(
            new ApusException(
                "Subscription '%s' has a subscriber already. Cancel that one, or add another subscription to the pipeline."
                    .formatted(name)));
      }
    };
  }

  void wakeSubscribers() {
    subscribers.values().forEach(DrivenSubscription::wake);
  }

  /** Why the job takes nothing any more. */
  Optional<ApusException> refusal() {
    return run.failure().or(() -> run.isClosed() ? Optional.of(closed()) : Optional.empty());
  }

  ApusException closed() {
    return new ApusException(
        "Job '" + run.tested.graph.name() + "' is closed. Start another driver.");
  }

  private LogHandle handleOf(String name) {
    return run.simulation.handleOf(name).orElseThrow(this::closed);
  }

  /** A record that fails the job has been journaled all the same, so its send succeeds. */
  private CompletableFuture<Void> send(String inbox, LogAppend append) {
    try {
      if (refusal().isPresent()) {
        throw refusal().get();
      }
      byte[] record = Codec.BYTES.fromBytes(append.records());
      InboxFeed feed = run.tested.feed(inbox);
      run.despiteFailure(
          () -> run.feed(() -> feed.append(record, append.producer(), append.number(), run)));
      return CompletableFuture.completedFuture(null);
    } catch (ApusException refused) {
      return CompletableFuture.failedFuture(refused);
    }
  }
}
