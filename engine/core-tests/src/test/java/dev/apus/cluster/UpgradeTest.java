package dev.apus.cluster;

import static dev.apus.support.Jobs.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.apus.Engine;
import dev.apus.Job;
import dev.apus.JobStatus;
import dev.apus.KeyValue;
import dev.apus.KeyedState;
import dev.apus.Pipeline;
import dev.apus.SourceStream;
import dev.apus.codec.Codec;
import dev.apus.connector.Sinks;
import dev.apus.function.KeyedContext;
import dev.apus.function.Processor;
import dev.apus.state.States;
import dev.apus.state.ValueSpec;
import dev.apus.state.ValueState;
import dev.apus.support.Collector;
import dev.apus.support.Jobs;
import dev.apus.support.Watching;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** Nodes of two builds share a job. The later one has a field more in its input and its state. */
@NeedsPostgres
class UpgradeTest {
  record OldOrder(String customer, long cents) {}

  record NewOrder(String customer, long cents, Optional<String> coupon) {}

  record OldTotal(long cents) {}

  record NewTotal(long cents, Optional<String> coupon) {}

  private static final Codec<OldOrder> OLD_ORDER = Codec.ofRecord(OldOrder.class);
  private static final Codec<NewOrder> NEW_ORDER = Codec.ofRecord(NewOrder.class);
  private static final ValueSpec<OldTotal> OLD_TOTAL =
      States.value("total", Codec.ofRecord(OldTotal.class));
  private static final ValueSpec<NewTotal> NEW_TOTAL =
      States.value("spent", Codec.ofRecord(NewTotal.class));
  private static final ValueSpec<Long> VISITS = States.value("visits", Codec.LONG);

  private static Nodes nodes;
  private static Engine oldNode;
  private static Engine secondOldNode;
  private static Engine newNode;

  private static Engine thirdNode;

  private String name;

  @BeforeAll
  static void startNodes() {
    nodes = new Nodes();
    oldNode = nodes.add(settings -> settings.withBuild("1.0"));
    secondOldNode = nodes.add(settings -> settings.withBuild("1.0"));
    newNode = nodes.add(settings -> settings.withBuild("2.0"));
    thirdNode = nodes.add(settings -> settings.withBuild("3.0"));
  }

  @AfterAll
  static void stopNodes() {
    nodes.close();
  }

  @BeforeEach
  void nameJob(TestInfo test) {
    name = "job" + Integer.toHexString(test.getDisplayName().hashCode());
  }

  @Test
  void aNewBuildStandsByAndAnswersQueriesUntilTheLastOldNodeLeaves() {
    try (Job old = oldNode.start(oldBuild());
        Job next = newNode.start(newBuild())) {
      send(old, new OldOrder("ann", 5));
      awaitTotal(next, "ann", new NewTotal(5, Optional.empty()));
      assertThat(Jobs.query(next, "spending", VISITS, "ann")).isEmpty();
      assertThat(next.status().nodes())
          .containsExactly(
              new JobStatus.Node(nodes.addressOf(oldNode), "1.0", true),
              new JobStatus.Node(nodes.addressOf(newNode), "2.0", false));
      assertThat(next.status().notices())
          .singleElement()
          .asString()
          .contains("Build 1.0 runs the job");
      assertThat(next.status().placement().get("totals").values())
          .containsOnly(nodes.addressOf(oldNode));
      assertThatThrownBy(() -> join(next.delete("spending", NEW_TOTAL, "ann")))
          .hasMessageContaining("run by build 1.0");

      assertThat(join(old.leave())).isEqualTo(Job.Outcome.HANDED_OVER);

      send(next, new NewOrder("ann", 2, Optional.of("spring")));
      awaitTotal(next, "ann", new NewTotal(7, Optional.of("spring")));
      assertThat(Jobs.query(next, "spending", VISITS, "ann")).contains(1L);
      assertThat(next.status().read()).isPositive();
    }
  }

  @Test
  void afterAnUpgradeOnRequestTheOldNodeStillSendsQueriesAndWatches() {
    try (Job old = oldNode.start(oldBuild());
        Job next = newNode.start(newBuild())) {
      List<Optional<OldTotal>> seen = Watching.of(old.watch("totals", OLD_TOTAL, "bob"));
      send(old, new OldOrder("bob", 1));
      await().atMost(Nodes.PATIENCE).until(() -> seen.contains(Optional.of(new OldTotal(1))));

      join(next.upgrade());
      send(old, new OldOrder("bob", 2));

      awaitTotal(next, "bob", new NewTotal(3, Optional.empty()));
      assertThat(Jobs.query(old, "totals", OLD_TOTAL, "bob")).contains(new OldTotal(3));
      assertThat(old.scan("totals", OLD_TOTAL, Codec.STRING))
          .containsExactly(new KeyValue<>("bob", new OldTotal(3)));
      await().atMost(Nodes.PATIENCE).until(() -> seen.contains(Optional.of(new OldTotal(3))));
      assertThat(next.status().placement().get("spending").values())
          .containsOnly(nodes.addressOf(newNode));
    }
  }

  @Test
  void aRecordWithANewFieldBringsTheUpgradeAboutAndKeepsItsField() {
    try (Job old = oldNode.start(oldBuild());
        Job next = newNode.start(newBuild())) {
      send(old, new OldOrder("cat", 1));
      send(next, new NewOrder("cat", 2, Optional.of("first")));

      awaitTotal(next, "cat", new NewTotal(3, Optional.of("first")));
    }
  }

  @Test
  void aReplacedNodeDoesNotTakeTheJobBackWhenTheNewBuildLeaves() {
    try (Job old = oldNode.start(oldBuild());
        Job next = newNode.start(newBuild())) {
      join(next.upgrade());
      await().atMost(Nodes.PATIENCE).until(() -> !old.status().nodes().get(0).isHosting());

      assertThat(join(next.leave())).isEqualTo(Job.Outcome.DRAINED);
      assertThat(old.await()).isEqualTo(Job.Outcome.DRAINED);
    }
  }

  @Test
  void aBuildThatWouldLoseStateOrMisreadTheInboxIsRefusedWhenItJoins() {
    try (Job old = oldNode.start(oldBuild())) {
      send(old, new OldOrder("dan", 1));
      Pipeline withoutRenames = build(NEW_ORDER, "spending", (context, out) -> order -> {});
      Pipeline otherInbox = Pipeline.named(name).dropStep("totals");
      otherInbox.inbox("orders", Codec.LONG).sink("out", Sinks.discarding());

      assertThatThrownBy(() -> newNode.start(withoutRenames))
          .hasMessageContainingAll("Build 2.0 cannot follow build 1.0", "'totals'", "renameStep");
      assertThatThrownBy(() -> newNode.start(otherInbox))
          .hasMessageContainingAll("Build 2.0 cannot follow build 1.0", "'orders'", "cannot read");

      send(old, new OldOrder("dan", 1));
      awaitOldTotal(old, "dan", 2);
      assertThat(old.status().restarts()).isZero();
    }
  }

  @Test
  void aBuildThatFailsOnAStoredValueIsRefusedWhenItJoins() {
    try (Job old = oldNode.start(oldBuild())) {
      send(old, new OldOrder("eva", 1));
      await()
          .atMost(Nodes.PATIENCE)
          .until(
              () ->
                  oldNode
                      .journal()
                      .state(name)
                      .query("totals", OLD_TOTAL, Codec.STRING, "eva")
                      .isPresent());

      assertThatThrownBy(() -> newNode.start(buildThatCannotMigrate()))
          .hasMessageContainingAll(
              "Build 2.0 cannot follow build 1.0", "OldTotal[cents=1]", "a bug");

      send(old, new OldOrder("eva", 1));
      awaitOldTotal(old, "eva", 2);
      assertThat(old.status().restarts()).isZero();
    }
  }

  @Test
  void ifTheNewBuildFailsOnAValueThatCameLaterTheOldOneGoesOn() {
    try (Job old = oldNode.start(oldBuild())) {
      try (Job next = newNode.start(buildThatCannotMigrate())) {
        send(old, new OldOrder("eve", 1));
        awaitOldTotal(old, "eve", 1);

        assertThatThrownBy(() -> join(next.upgrade())).hasMessageContaining("a bug");
      }

      send(old, new OldOrder("eve", 1));
      awaitOldTotal(old, "eve", 2);
    }
  }

  @Test
  void aNodeOfTheBuildInChargeJoinsThoughItCannotReadTheLastRecordOfItsInbox() {
    record Anonymous(long cents) {}
    Pipeline before = Pipeline.named(name);
    before.inbox("orders", OLD_ORDER).sink("out", Sinks.discarding());
    Pipeline after = Pipeline.named(name);
    SourceStream<Anonymous> orders = after.inbox("orders", Anonymous.class);
    KeyedState.of(orders.keyBy(Anonymous::cents).count("count"))
        .loadFrom(
            () -> {
              throw new IllegalStateException("a missing file");
            });
    try (Job old = oldNode.start(before)) {
      try (Job next = newNode.start(after)) {
        orders.in(next).sendAndWait(new Anonymous(1));
        assertThatThrownBy(next::await).hasMessageContaining("a missing file");
      }

      try (Job second = secondOldNode.start(before)) {
        await()
            .atMost(Nodes.PATIENCE)
            .untilAsserted(
                () ->
                    assertThat(second.status().nodes())
                        .hasSameElementsAs(old.status().nodes())
                        .hasSize(2));
      }
    }
  }

  @Test
  void aSecondTryOfTheSameBuildKeepsItsFields() {
    AtomicBoolean fails = new AtomicBoolean(true);
    Supplier<Pipeline> loading =
        () ->
            newBuild()
                .initialState(
                    "spending",
                    VISITS,
                    () -> {
                      if (fails.getAndSet(false)) {
                        throw new IllegalStateException("a missing file");
                      }
                      return Stream.empty();
                    });
    try (Job old = oldNode.start(oldBuild())) {
      try (Job next = newNode.start(loading.get())) {
        assertThatThrownBy(() -> join(next.upgrade())).hasMessageContaining("a missing file");
      }
      send(old, new OldOrder("fay", 1));
      awaitOldTotal(old, "fay", 1);

      try (Job next = newNode.start(loading.get())) {
        send(next, new NewOrder("fay", 2, Optional.of("again")));

        awaitTotal(next, "fay", new NewTotal(3, Optional.of("again")));
      }
    }
  }

  @Test
  void theFirstOfThreeBuildsStaysBehindAndStillFindsWhatWasRenamed() {
    try (Job old = oldNode.start(oldBuild());
        Job next = newNode.start(newBuild())) {
      send(next, new NewOrder("gus", 1, Optional.of("kept")));
      awaitTotal(next, "gus", new NewTotal(1, Optional.of("kept")));
      try (Job third = thirdNode.start(newBuild())) {
        join(third.upgrade());
        join(third.rescale(3));

        send(old, new OldOrder("gus", 2));

        awaitTotal(third, "gus", new NewTotal(3, Optional.of("kept")));
        awaitOldTotal(old, "gus", 3);
        assertThat(old.status().notices()).isEmpty();
      }
    }
  }

  @Test
  void aBuildWhoseRecordsAreReadWholeDoesNotTakeOverBySending() {
    Pipeline earlier =
        oldBuild()
            .renameStep("spending", "totals")
            .renameState("totals", "spent", "total")
            .dropState("totals", "visits");
    try (Job next = newNode.start(newBuild());
        Job stray = oldNode.start(earlier)) {
      send(next, new NewOrder("ida", 1, Optional.of("kept")));

      send(stray, new OldOrder("ida", 2));

      awaitTotal(next, "ida", new NewTotal(3, Optional.of("kept")));
      assertThat(stray.status().nodes())
          .filteredOn(JobStatus.Node::isHosting)
          .extracting(JobStatus.Node::build)
          .containsExactly("2.0");
      join(next.drain());
    }
  }

  @Test
  void aSubscriberThatWouldDropFieldsMakesWayForOneOfTheNewBuild() {
    Pipeline before = Pipeline.named(name);
    before.inbox("orders", OLD_ORDER).subscription("out");
    Pipeline after = Pipeline.named(name);
    after.inbox("orders", NEW_ORDER).subscription("out");
    try (Job old = oldNode.start(before);
        Job next = newNode.start(after)) {
      Collector<OldOrder> first = Collector.on(old.subscription("out", OLD_ORDER), 9, any -> true);
      send(old, new OldOrder("hal", 1));
      first.awaitValues(1);
      Collector<NewOrder> second =
          Collector.on(next.subscription("out", NEW_ORDER), 9, any -> true);

      send(next, new NewOrder("hal", 2, Optional.of("new")));

      assertThat(second.awaitValues(1)).containsExactly(new NewOrder("hal", 2, Optional.of("new")));
    }
  }

  private Pipeline oldBuild() {
    return build(
        OLD_ORDER,
        "totals",
        (context, out) -> {
          ValueState<OldTotal> total = context.register(OLD_TOTAL);
          return order ->
              total.set(new OldTotal(total.orElse(new OldTotal(0)).cents + order.cents));
        });
  }

  private Pipeline buildThatCannotMigrate() {
    ValueSpec<String> text =
        States.value("total", Codec.STRING)
            .migrating(
                Codec.ofRecord(OldTotal.class),
                total -> {
                  throw new IllegalStateException("a bug");
                });
    return build(
        OLD_ORDER,
        "totals",
        (context, out) -> {
          context.register(text);
          return order -> {};
        });
  }

  private Pipeline newBuild() {
    return build(
            NEW_ORDER,
            "spending",
            (context, out) -> {
              ValueState<NewTotal> total = context.register(NEW_TOTAL);
              ValueState<Long> visits = context.register(VISITS);
              return order -> {
                NewTotal before = total.orElse(new NewTotal(0, Optional.empty()));
                total.set(
                    new NewTotal(before.cents + order.cents, order.coupon.or(before::coupon)));
                visits.set(visits.orElse(0L) + 1);
              };
            })
        .renameStep("totals", "spending")
        .renameState("spending", "total", "spent");
  }

  private <T> Pipeline build(
      Codec<T> orders, String step, Processor<KeyedContext<String>, T, Long> code) {
    Pipeline pipeline = Pipeline.named(name).parallelism(2);
    pipeline
        .inbox("orders", orders)
        .keyBy(
            order -> order instanceof OldOrder old ? old.customer : ((NewOrder) order).customer,
            Codec.STRING)
        .swift(step, Codec.LONG, code);
    return pipeline;
  }

  private static void send(Job job, OldOrder order) {
    join(job.inbox("orders", OLD_ORDER).send(order));
  }

  private static void send(Job job, NewOrder order) {
    join(job.inbox("orders", NEW_ORDER).send(order));
  }

  private static void awaitTotal(Job job, String customer, NewTotal total) {
    await()
        .atMost(Nodes.PATIENCE)
        .untilAsserted(
            () -> assertThat(Jobs.query(job, "spending", NEW_TOTAL, customer)).contains(total));
  }

  private static void awaitOldTotal(Job job, String customer, long cents) {
    await()
        .atMost(Nodes.PATIENCE)
        .untilAsserted(
            () ->
                assertThat(Jobs.query(job, "totals", OLD_TOTAL, customer))
                    .contains(new OldTotal(cents)));
  }
}
