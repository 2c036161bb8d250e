package dev.apus.internal.drivers.actor;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.apus.ApusException;
import dev.apus.KeyValue;
import dev.apus.codec.Codec;
import dev.apus.codec.CodecException;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.execution.state.StateView;
import dev.apus.internal.execution.store.KeyCursor;
import dev.apus.internal.model.plan.Plan;
import dev.apus.internal.protocol.coordinator.SubtaskCommand;
import dev.apus.internal.protocol.coordinator.SubtaskDown;
import dev.apus.internal.protocol.log.LogResponse;
import dev.apus.internal.protocol.ownership.ControlMessage;
import dev.apus.internal.protocol.subtask.Directive;
import dev.apus.internal.protocol.subtask.StateQuery;
import dev.apus.internal.sharding.Address;
import dev.apus.internal.sharding.BatchContent;
import dev.apus.internal.sharding.EntityMessage;
import dev.apus.internal.sharding.Lane;
import dev.apus.internal.sharding.LaneMessage;
import dev.apus.internal.sharding.Rows;
import dev.apus.internal.sharding.Values;
import dev.apus.internal.sharding.Watermark;
import dev.apus.state.States;
import dev.apus.support.DamagedBytes;
import dev.apus.support.StoredJob;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.junit.jupiter.api.Test;

/** What comes from other nodes, on damaged bytes. */
class DamagedMessagesTest {
  private static final StoredJob JOB = StoredJob.DRAINED;
  private static final Address SUBTASK = StoredJob.addressOf(StoredJob.KEEPER);

  @Test
  void messages() {
    ActorSystem<EntityMessage> system = ActorSystem.create(Behaviors.empty(), "letters", quiet());
    try {
      WireFormat wire = new WireFormat(system);
      ActorRef<EntityMessage> ref = system.deadLetters();
      Directive directive =
          new Directive(1, Directive.Phase.RUN, false, 1, 0, false, false, true, false, List.of());
      FailureReport failure = new FailureReport("No", new Untraced(), FailureReport.Outlook.FATAL);
      Stream.of(
              new RemoteMessage.Control(
                  new ControlMessage.ToSubtask(
                      new SubtaskCommand.Start(SUBTASK, 5, JOB.manifest(), directive)),
                  ref),
              new RemoteMessage.Control(
                  new ControlMessage.Down(new SubtaskDown(SUBTASK, 5, Optional.of(failure))), ref),
              new RemoteMessage.Asked(
                  new RemoteQuery(
                      1, "state", "type", new RemoteQuery.OfKeysAfter(KeyCursor.START, 9)),
                  ref),
              new RemoteMessage.Control(
                  new ControlMessage.FromLog(
                      new LogResponse(
                          1, 2, 3, 3, 4, 5, Map.of(0, "No"), Optional.of("node"), false)),
                  ref))
          .forEach(
              message ->
                  DamagedBytes.of(wire.encode(message))
                      .atMost(700)
                      .feed(ApusException.class, wire::decode));
    } finally {
      system.terminate();
      system.getWhenTerminated().toCompletableFuture().join();
    }
  }

  @Test
  void theMessagesOfLanes() {
    Plan plan = JOB.plan();
    LaneSerializer serializer = new LaneSerializer(plan);
    List<Lane> lanes =
        plan.stages().stream()
            .flatMap(
                stage ->
                    Stream.of(0, 1).flatMap(subtask -> plan.lanesInto(stage, subtask).stream()))
            .toList();
    Lane lane = lanes.get(1);
    Rows rows =
        new Rows(
            new Values.OfObjects(new Object[] {"a", "é"}),
            null,
            null,
            new long[] {1, 2},
            null,
            null,
            null);
    Stream.of(
            new LaneMessage.Batch(lane, 3, new BatchContent(rows, Watermark.START, 9, 300)),
            new LaneMessage.Probe(lane, 1, 2),
            new LaneMessage.MarkPersisted(lane, 3, 4, 2))
        .forEach(
            message ->
                DamagedBytes.feed(
                    serializer.pack(message).bytes(),
                    ApusException.class,
                    bytes ->
                        assertThat(serializer.unpack(new RemoteMessage.Packed(bytes)).lane())
                            .isIn(lanes)));
  }

  @Test
  void theAnswerToAQuery() {
    Codec<StateQuery.Page> answers =
        RemoteQuery.codecOfAnswers(
            StateView.asStored(StateDescriptor.ofSpec(States.list("list", Codec.STRING))).codec());
    StateQuery.Page page =
        new StateQuery.Page(
            List.of(new KeyValue<>(new byte[] {1}, List.of("a", "b"))),
            Optional.of(KeyCursor.START),
            new StateQuery.Version(1, 4, new byte[] {9}));
    DamagedBytes.feed(answers.toBytes(page), CodecException.class, answers::fromBytes);
  }

  private static Config quiet() {
    return ConfigFactory.parseString("pekko.loglevel = OFF");
  }

  /** Its text is the same wherever the test runs. */
  private static final class Untraced extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Untraced() {
      super("cause", null, false, false);
    }
  }
}
