package dev.apus.internal.model.log;

import dev.apus.ApusException;
import dev.apus.SubscriptionOptions;
import dev.apus.codec.Codec;
import dev.apus.internal.contracts.util.DurationLimits;
import dev.apus.internal.model.graph.Graph;
import dev.apus.internal.model.graph.Step;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a pipeline says of one of its logs.
 *
 * @param storedName that of its ledger, which stays when the log is renamed
 * @param codec that of the records as the log holds them
 * @param retention how long records are kept even if they have been consumed; if it is empty, as
 *     long as the log has kept them so far
 * @param options those of a subscription; an inbox takes its backlog from the defaults
 */
public record LogSpec(
    String name,
    String storedName,
    Kind kind,
    Codec<?> codec,
    Optional<Duration> retention,
    SubscriptionOptions options) {
  public LogSpec(
      String name,
      Kind kind,
      Codec<?> codec,
      Optional<Duration> retention,
      SubscriptionOptions options) {
    this(name, name, kind, codec, retention, options);
  }

  /** Who writes a log, and who consumes it. */
  public enum Kind {
    /** The application, and the job. */
    INBOX,
    /** The job, and the application. */
    SUBSCRIPTION,
    /** The job, and nobody. */
    JOURNALED
  }

  public static LogSpec ofInbox(String name, Codec<?> codec) {
    return new LogSpec(name, Kind.INBOX, codec, Optional.empty(), SubscriptionOptions.defaults());
  }

  public static LogSpec ofSubscription(String name, Codec<?> values, SubscriptionOptions options) {
    return new LogSpec(
        name, Kind.SUBSCRIPTION, Identified.codec(values), Optional.of(Duration.ZERO), options);
  }

  public static LogSpec of(String name, Kind kind, Codec<?> codec, Duration retention) {
    if (retention.isNegative() || (kind == Kind.JOURNALED && retention.isZero())) {
      throw new ApusException(
          "Stream '" + name + "' is retained for " + retention + ". Give more than zero.");
    }
    return new LogSpec(
        name,
        kind,
        codec,
        Optional.of(DurationLimits.capped(retention)),
        SubscriptionOptions.defaults());
  }

  /** The logs of a pipeline, each of which is named after its step. */
  public static Map<String, LogSpec> allOf(Graph graph) {
    Map<String, LogSpec> specs = new LinkedHashMap<>();
    for (Step step : graph.steps()) {
      Object connector = step.reading() != null ? step.reading().source() : step.sink();
      if (connector instanceof InboxSource<?> inbox) {
        specs.put(step.name(), inbox.spec().storedIn(graph));
      } else if (connector instanceof LogSink<?> sink) {
        specs.put(step.name(), sink.spec().storedIn(graph));
      }
    }
    return specs;
  }

  private LogSpec storedIn(Graph graph) {
    String stored = graph.repairs().storedLogNames().getOrDefault(name, name);
    return new LogSpec(name, stored, kind, codec, retention, options);
  }
}
