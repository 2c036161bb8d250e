package dev.apus;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.apus.codec.Codec;
import dev.apus.function.CoProcessor;
import dev.apus.function.Inlet;
import dev.apus.function.Outlet;
import dev.apus.function.Timers;
import dev.apus.state.States;
import dev.apus.support.Jobs;
import dev.apus.support.ListSource;
import dev.apus.time.TimeDomain;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What types cannot forbid fails when the pipeline is built, naming the step and the fix. */
class IllegalPipelinesTest {
  private final Pipeline pipeline = Pipeline.named("illegal");
  private final DataStream<String> words =
      pipeline.source("words", ListSource.of(Codec.STRING, List.of()));

  @Test
  void namesAreUniqueAndPlain() {
    assertThatThrownBy(() -> words.filter("words", word -> true))
        .hasMessageContaining("Two steps are named 'words'");
    assertThatThrownBy(() -> words.filter("../up", word -> true))
        .hasMessageContainingAll("'../up'", "letters");
  }

  @Test
  void aStateHasOneKindAndType() {
    words
        .keyBy(word -> word, Codec.STRING)
        .transform(
            "twice",
            Codec.STRING,
            (context, out) -> {
              context.register(States.value("total", Codec.LONG));
              context.register(States.list("total", Codec.INT));
              return out::emit;
            });
    assertRefused("'total' of step 'twice'", "value state of long", "list state of int");
  }

  @Test
  void aMigrationThatCouldNeverRunIsRefused() {
    assertThatThrownBy(
            () ->
                States.value("seconds", Codec.LONG)
                    .migrating(Codec.LONG, seconds -> seconds * 1000))
        .hasMessageContainingAll("'seconds'", "rename a field");
  }

  @Test
  void keyedStateNeedsKeys() {
    words
        .connect(words)
        .transform(
            "unkeyed",
            Codec.STRING,
            (context, out) -> {
              context.register(Jobs.COUNT);
              return CoProcessor.handlers(out::emit, out::emit);
            });
    assertRefused("'unkeyed'", "keyed state 'count'", "keyBy");
  }

  @Test
  void timersNeedAHandler() {
    words
        .keyBy(word -> word, Codec.STRING)
        .transform(
            "alarm",
            Codec.STRING,
            (context, out) -> {
              Timers timers = context.timers();
              return word -> timers.set(TimeDomain.PROCESSING_TIME, 0);
            });
    assertRefused("'alarm'", "onTimer");
  }

  @Test
  void aStreamBelongsToOnePipeline() {
    DataStream<String> foreign =
        Pipeline.named("other").source("words", ListSource.of(Codec.STRING, List.of()));
    assertThatThrownBy(() -> words.union(foreign).filter("mixed", word -> true))
        .hasMessageContainingAll("'mixed'", "another pipeline");
  }

  @Test
  void aStepCannotFeedItself() {
    Transform<Void> loop = Transform.unkeyed(pipeline, "loop");
    loop.input(Inlet.named("in"), loop.output(Outlet.of("out", Codec.STRING)));
    assertRefused("'loop'", "cycle");
  }

  @Test
  void anOutputThatIsReadMustBeOneThatTheCodeHas() {
    words.filter("plain", word -> true).output(Outlet.of("side", Codec.STRING));
    assertRefused("'plain'", "'side'", "context.output");
  }

  private void assertRefused(String... parts) {
    assertThatThrownBy(pipeline::build)
        .isInstanceOf(ApusException.class)
        .hasMessageContainingAll(parts);
  }
}
