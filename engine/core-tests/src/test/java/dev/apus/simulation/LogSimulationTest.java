package dev.apus.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.apus.Inbox;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.Received;
import dev.apus.SubscriptionOptions;
import dev.apus.codec.Codec;
import dev.apus.internal.drivers.log.LogInbox;
import dev.apus.internal.protocol.log.LogCursor;
import dev.apus.internal.simulation.Simulation;
import dev.apus.state.ListSpec;
import dev.apus.state.ListState;
import dev.apus.state.States;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** From an inbox through state to a subscription, on nodes that fail. */
class LogSimulationTest {
  private static final int SEEDS = 150;
  private static final int RECORDS_PER_PRODUCER = 8;
  private static final List<String> PRODUCERS = List.of("a", "b");
  private static final ListSpec<String> SEEN = States.list("seen", Codec.STRING);

  @Test
  void resultsComeOfEachAcceptedRecordOnceAndInItsProducersSequence() {
    Simulation.forSeeds(SEEDS, simulation -> new Run(simulation).check());
  }

  private static final class Run {
    private final Simulation simulation;
    private final Random random;
    private final Set<String> accepted = new TreeSet<>();

    /** Records without a producer whose send failed, and which may be there or not. */
    private final Set<String> inDoubt = new TreeSet<>();

    private final Map<String, String> deliveredById = new HashMap<>();
    private final Set<String> acknowledged = new HashSet<>();
    private int sending;

    Run(Simulation simulation) {
      this.simulation = simulation;
      random = simulation.random();
    }

    void check() {
      simulation.subscribe("out", this::receive);
      start();
      sending = PRODUCERS.size() + 1;
      PRODUCERS.forEach(producer -> send(producer, 1));
      sendUnnumbered(1);
      for (int i = random.nextInt(3); i > 0; i--) {
        simulation.runFor(random.nextInt(2000));
        start();
      }
      simulation.runUntil(() -> sending == 0);
      assertThat(simulation.catchUp()).isEqualTo(Job.Outcome.DRAINED);

      List<String> seen =
          simulation.scan("keep", SEEN, Codec.STRING).values().stream()
              .flatMap(List::stream)
              .toList();
      assertThat(seen).doesNotHaveDuplicates().containsAll(accepted);
      assertThat(seen).filteredOn(record -> !accepted.contains(record)).isSubsetOf(inDoubt);
      for (String producer : PRODUCERS) {
        assertThat(seen).filteredOn(record -> record.startsWith(producer)).isSorted();
      }
      assertThat(recordsOf("copy")).containsExactlyInAnyOrderElementsOf(seen);
      simulation.runUntil(() -> acknowledged.containsAll(seen));
      assertThat(deliveredById.values()).containsExactlyInAnyOrderElementsOf(seen);
      simulation.runUntil(() -> LogCursor.fromFirstRetained(simulation.log("out")).next() == null);
    }

    private void start() {
      Pipeline pipeline = Pipeline.named("logs").parallelism(1 + random.nextInt(3));
      pipeline
          .inbox("in", Codec.STRING)
          .keyBy(record -> record.substring(0, 1), Codec.STRING)
          .<String>swift(
              "keep",
              Codec.STRING,
              (context, out) -> {
                ListState<String> seen = context.register(SEEN);
                return record -> {
                  seen.add(record);
                  out.emit(record);
                };
              })
          .journaled("copy", Duration.ofDays(1))
          .subscription(
              "out",
              SubscriptionOptions.defaults()
                  .slowingTheJobAt(random.nextBoolean() ? 2 : 1000)
                  .redeliveringAfter(Duration.ofMillis(300)));
      simulation.withNodes(1 + random.nextInt(3)).start(pipeline);
    }

    /** Sends a record until it is accepted, by any node. An accepted one may be sent again too. */
    private void send(String producer, int number) {
      String record = producer + number;
      Runnable again = () -> simulation.after(random.nextInt(100), () -> send(producer, number));
      if (number > RECORDS_PER_PRODUCER) {
        sending--;
        return;
      }
      inbox()
          .ifPresentOrElse(
              inbox ->
                  onEnd(
                      inbox.send(record, producer, number),
                      () -> {
                        accepted.add(record);
                        int next = random.nextInt(5) == 0 ? number : number + 1;
                        simulation.after(random.nextInt(100), () -> send(producer, next));
                      },
                      again),
              again);
    }

    private void sendUnnumbered(int number) {
      String record = "x" + number;
      Optional<Inbox<String>> inbox = inbox();
      int next = inbox.isPresent() ? number + 1 : number;
      if (next <= RECORDS_PER_PRODUCER) {
        simulation.after(random.nextInt(100), () -> sendUnnumbered(next));
        sending++;
      }
      if (inbox.isEmpty()) {
        sending--;
        return;
      }
      onEnd(inbox.get().send(record), () -> end(accepted, record), () -> end(inDoubt, record));
    }

    private Optional<Inbox<String>> inbox() {
      return simulation
          .handleOf("in")
          .map(log -> new LogInbox<>(log, Codec.STRING, Optional::empty));
    }

    private void end(Set<String> outcome, String record) {
      outcome.add(record);
      sending--;
    }

    /** Only the death of its node may fail a send. */
    private void onEnd(CompletionStage<Void> send, Runnable onAccepted, Runnable onFailed) {
      send.whenComplete(
          (done, failure) ->
              simulation.after(
                  0,
                  () -> {
                    if (failure == null) {
                      onAccepted.run();
                    } else {
                      assertThat(failure).hasMessageContaining("is closed");
                      onFailed.run();
                    }
                  }));
    }

    private void receive(Received<String> result) {
      assertThat(deliveredById.computeIfAbsent(result.id(), unused -> result.value()))
          .isEqualTo(result.value());
      if (random.nextInt(4) > 0) {
        acknowledged.add(result.value());
        result.acknowledge();
      }
    }

    private List<String> recordsOf(String log) {
      List<String> records = new ArrayList<>();
      LogCursor cursor = LogCursor.fromIndex(simulation.log(log), 0);
      for (LogCursor.Item item = cursor.next(); item != null; item = cursor.next()) {
        records.add(Codec.STRING.fromBytes(item.bytes()));
      }
      return records;
    }
  }
}
