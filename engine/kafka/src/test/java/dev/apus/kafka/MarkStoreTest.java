package dev.apus.kafka;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.Pipeline;
import dev.apus.connector.SinkContext;
import dev.apus.kafka.CrashingSink.Crash;
import dev.apus.kafka.FirstFormatSink.Progress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TransactionState;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sink finds out what Kafka has, or stops. A deleted group stands for one that expired. */
class MarkStoreTest extends Rig {
  private final String in = broker.newTopic(1);
  private final String out = broker.newTopic(1);
  private volatile String id = "";

  @Test
  void aJournalThatWasPutBackStopsTheJobUntilTheSinkIsReset(@TempDir Path folder) throws Exception {
    Path original = folder.resolve("original");
    Path copy = folder.resolve("copy");
    send(in, 0, "a");
    catchUpIn(original);
    try (Stream<Path> files = Files.walk(original)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(original.relativize(file)));
      }
    }
    send(in, 0, "b");
    catchUpIn(original);
    send(in, 0, "c");
    assertThatThrownBy(() -> catchUpIn(copy)).hasMessageContainingAll("older copy", "resetSink");
    assertCommitted(out, "a", "b");
    try (Engine restored = Engine.embedded(copy)) {
      restored.resetSink(name, "out");
    }
    catchUpIn(copy);
    assertCommitted(out, "a", "b", "b", "c");
  }

  @Test
  void aLostMarkOnWhichAnEpochDependsStopsTheJobUntilTheSinkIsReset() throws Exception {
    send(in, 0, "a");
    crash(copying(Crash.AFTER_PUBLISHING));
    deleteMark();
    assertStopsUntilReset();
  }

  @Test
  void aDeletedTopicOnWhichAnEpochDependsStopsTheJobToo() throws Exception {
    send(in, 0, "a");
    crash(copying(Crash.AFTER_PUBLISHING));
    assertCommitted(out, "a");
    broker.admin().deleteTopics(List.of(out)).all().get();
    soon().until(this::hasNoMark);
    String other = broker.newTopic(1);
    Pipeline moved = copying(in, writing(impatient().rejectingTo(other), to(other)));
    assertThatThrownBy(() -> catchUp(moved)).hasMessageContainingAll("cannot tell", out);
    engine.resetSink(name, "out");
    catchUp(moved);
    assertCommitted(other, "a");
  }

  @ParameterizedTest
  @EnumSource(names = {"BEFORE_PUBLISHING", "AFTER_PUBLISHING"})
  void aMarkThatLapsedWhileTheSinkWasIdleIsNotMissedAfterACrash(Crash crash) throws Exception {
    send(in, 0, "a");
    catchUp(copying(Crash.NONE));
    deleteMark();
    send(in, 0, "b");
    crash(copying(crash));
    catchUp(copying(Crash.NONE));
    assertCommitted(out, "a", "b");
  }

  @Tag(OLDEST_CLIENTS)
  @ParameterizedTest
  @EnumSource
  void anEpochOfTheFirstFormatIsWrittenOnce(Progress progress) {
    send(in, 0, "a");
    crash(copying(in, new FirstFormatSink(out, progress, given -> id = given)));
    send(in, 0, "b");
    catchUp(copying(Crash.NONE));
    assertCommitted(out, "a", "b");
  }

  @Test
  void anEpochOfTheFirstFormatWhoseMarkIsLostStopsTheJob() throws Exception {
    send(in, 0, "a");
    crash(copying(in, new FirstFormatSink(out, Progress.COMMITTED, given -> id = given)));
    deleteMark();
    assertStopsUntilReset();
  }

  private void assertStopsUntilReset() {
    for (int start = 0; start < 2; start++) {
      assertThatThrownBy(() -> catchUp(copying(Crash.NONE)))
          .hasMessageContainingAll("cannot tell", id, "resetSink");
    }
    assertCommitted(out, "a");
    engine.resetSink(name, "out");
    catchUp(copying(Crash.NONE));
    assertCommitted(out, "a", "a");
  }

  private void deleteMark() throws Exception {
    soon()
        .until(
            () ->
                broker.admin().describeTransactions(List.of(id)).description(id).get().state()
                    == TransactionState.COMPLETE_COMMIT);
    broker.admin().deleteConsumerGroups(List.of(id)).all().get();
    soon().until(this::hasNoMark);
  }

  private boolean hasNoMark() throws Exception {
    return broker
        .admin()
        .listConsumerGroupOffsets(id)
        .partitionsToOffsetAndMetadata()
        .get()
        .isEmpty();
  }

  private void catchUpIn(Path folder) {
    try (Engine own = Engine.embedded(folder);
        Job job = own.start(copying(Crash.NONE))) {
      job.catchUp();
      job.await();
    }
  }

  private Pipeline copying(Crash crash) {
    return copying(in, new CrashingSink(sinkTo(out), crash, this::noteId));
  }

  private void noteId(SinkContext context) {
    id = String.join("-", "apus", name, context.jobId(), "out", "0");
  }
}
