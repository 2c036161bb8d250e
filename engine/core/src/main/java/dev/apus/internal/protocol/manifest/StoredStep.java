package dev.apus.internal.protocol.manifest;

import dev.apus.codec.Codec;
import dev.apus.codec.Encoder;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.state.StateDescriptor;
import dev.apus.internal.contracts.state.StateSchema;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.execution.store.CellFormat;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.OutputPort;
import dev.apus.internal.model.graph.SourceSpec;
import dev.apus.internal.model.graph.Step;
import dev.apus.internal.model.graph.StepInput;
import dev.apus.internal.model.graph.StepKind;
import dev.apus.internal.model.graph.StreamRef;
import dev.apus.internal.model.plan.Stage;
import dev.apus.time.Watermarks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A step as the manifest describes it.
 *
 * @param stage the step that it is fused into, or its own name
 * @param shape a digest of all that its lanes and epoch records depend on, apart from the
 *     parallelism
 * @param states see {@link CellFormat}
 */
public record StoredStep(
    String name,
    StepKind kind,
    String stage,
    boolean hasLedger,
    int parallelism,
    String shape,
    int version,
    Optional<Schema> keys,
    List<StateSchema> states) {

  static final Codec<StoredStep> CODEC =
      Codec.ofRecord(
          StoredStep.class,
          Map.of(
              "keys", Codec.optionalOf(Schema.CODEC), "states", Codec.listOf(StateSchema.CODEC)));

  static StoredStep of(Graph graph, Stage stage, Step step) {
    return new StoredStep(
        step.name(),
        step.kind(),
        stage.name(),
        stage.name().equals(step.name()) && stage.kind() != Stage.Kind.RELAY,
        stage.parallelism(),
        shapeOf(graph, step),
        step.options().version(),
        Optional.ofNullable(step.keys()).map(Codec::schema),
        step.states().stream().map(StateDescriptor::schema).toList());
  }

  public boolean hasState(String state) {
    return states.stream().anyMatch(own -> own.name().equals(state));
  }

  public List<StateSchema> usersStates() {
    return states.stream().filter(state -> state.kind().isUsers()).toList();
  }

  /**
   * This step with today's states added, so that today's code can read its ledgers and add to them.
   */
  StoredStep readBy(Step step) {
    List<StateSchema> all = new ArrayList<>(states);
    for (StateDescriptor declared : step.states()) {
      int last = all.stream().map(StateSchema::name).toList().lastIndexOf(declared.name());
      if (last >= 0 && all.get(last).isStoredAs(declared.schema())) {
        all.set(last, declared.schema());
      } else {
        all.add(declared.schema());
      }
    }
    return new StoredStep(
        name, kind, stage, hasLedger, parallelism, shape, step.options().version(), keys, all);
  }

  public static String shapeOf(Graph graph, Step step) {
    Encoder out = new Encoder();
    out.writeString(step.kind().name());
    // A Transform has a ledger either way, so it may gain its first state or lose its last.
    out.writeBoolean(step.ordered() || step.kind() == StepKind.TRANSFORM);
    out.writeBoolean(graph.needsInputIds(step));
    List<Codec<?>> codecs = new ArrayList<>();
    for (StepInput input : step.inputs()) {
      out.writeString(input.name());
      codecs.add(input.codec());
      for (StreamRef feed : input.feeds()) {
        out.writeString(feed.step() + "/" + feed.output() + "/" + feed.routing().kind());
        Optional.ofNullable(feed.routing().keys()).ifPresent(codecs::add);
      }
    }
    for (OutputPort port : step.ports()) {
      out.writeString(port.name());
      out.writeLong(port.triggers());
      out.writeBoolean(port.timed());
      out.writeBoolean(port.idSuffix() != null);
      codecs.add(port.codec());
    }
    SourceSpec reading = step.reading();
    if (reading != null) {
      // Reading again must mark the same records as late.
      Optional<Watermarks<Object>> watermarks = Optional.ofNullable(reading.watermarks());
      out.writeLong(watermarks.map(strategy -> strategy.maxDelay().toMillis()).orElse(-1L));
      out.writeLong(
          watermarks.flatMap(Watermarks::futureLimit).map(Duration::toMillis).orElse(-1L));
      watermarks.flatMap(Watermarks::trustLimit).map(Duration::toMillis).ifPresent(out::writeLong);
      codecs.add(reading.source().positionCodec());
    }
    Optional.ofNullable(step.sink()).ifPresent(sink -> codecs.add(sink.stagedCodec()));
    codecs.forEach(codec -> Schema.CODEC.encode(codec.schema(), out));
    return Digests.of(out.toByteArray());
  }
}
