package dev.apus.internal.execution.step;

import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.Digests;
import dev.apus.internal.contracts.util.Display;
import dev.apus.internal.execution.column.RecordMetadata;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a Swift call did, kept to be compared with what it does when it is made again. */
final class DeterminismCheck {
  /** Picks the calls to check, evenly and without chance. */
  static final class Sampler {
    private final double share;
    private final Runnable letTimePass;
    private double owed;

    Sampler(double share, Runnable letTimePass) {
      this.share = share;
      this.letTimePass = letTimePass;
    }

    boolean isOn() {
      return share > 0;
    }

    boolean picks() {
      owed += share;
      if (owed < 1) {
        return false;
      }
      owed--;
      return true;
    }

    void letTimePass() {
      letTimePass.run();
    }
  }

  private record Observation(String what, byte[] bytes, Object shown) {}

  private final List<Observation> effects = new ArrayList<>();

  DeterminismCheck(StepContext context, Supplier<byte[]> state) {
    for (PortOutput output : context.outputs) {
      for (int i = output.firstOfAttempt(); i < output.records.size; i++) {
        Codec<Object> codec = output.port.codec();
        Object value = output.records.value(i);
        effects.add(
            new Observation(
                "output %d to '%s'%s"
                    .formatted(
                        i - output.firstOfAttempt(),
                        output.port.name(),
                        circumstances(context, output.records.causes[i])),
                codec.isDeterministic() ? codec.toBytes(value) : new byte[0],
                value));
      }
    }

    if (context.rejection != null) {
      effects.add(
          new Observation(
              "a rejection", Codec.STRING.toBytes(context.rejection), context.rejection));
    }
    if (context.access.hasWritten()
        && context.step.states().stream().allMatch(kept -> kept.codec().isDeterministic())) {
      byte[] bytes = state.get();
      effects.add(new Observation("state", bytes, "with the digest " + Digests.of(bytes)));
    }
  }

  boolean didNothing() {
    return effects.isEmpty();
  }

  /** The first way in which a second call differed, in words. */
  Optional<String> differenceFrom(DeterminismCheck second) {
    for (int i = 0; i < Math.max(effects.size(), second.effects.size()); i++) {
      Observation mine = i < effects.size() ? effects.get(i) : null;
      Observation other = i < second.effects.size() ? second.effects.get(i) : null;
      if (mine == null
          || other == null
          || !mine.what.equals(other.what)
          || !Arrays.equals(mine.bytes, other.bytes)) {
        return Optional.of("first gave " + describe(mine) + ", and then " + describe(other));
      }
    }
    return Optional.empty();
  }

  /** The parent and the time of an output, where the call has chosen them. */
  private static String circumstances(StepContext context, int row) {
    RecordMetadata causes = context.work.causes;
    String parent = context.inBatch ? " from " + causes.describe(row) : "";
    return parent
        + (row == context.cause || causes.time(row) == RecordMetadata.NO_TIME
            ? ""
            : " at " + causes.time(row));
  }

  private static String describe(@Nullable Observation effect) {
    return effect == null ? "nothing more" : effect.what + " (" + Display.of(effect.shown) + ")";
  }
}
