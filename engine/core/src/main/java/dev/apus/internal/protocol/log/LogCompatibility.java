package dev.apus.internal.protocol.log;

import dev.apus.ApusException;
import dev.apus.codec.CodecException;
import dev.apus.codec.Schema;
import dev.apus.internal.contracts.schema.Evolution;
import dev.apus.internal.model.log.LogSpec;
import java.util.Locale;
import java.util.Optional;

/** Refuses a pipeline that would lose or misread what one stored log holds. */
public final class LogCompatibility {
  private LogCompatibility() {}

  /**
   * Checks a log that the job had when it last ran, and that the pipeline neither has nor drops. A
   * subscription stays in the journal, and goes on if it comes back. An inbox is refused elsewhere,
   * as any source is whose position would be lost.
   */
  public static void checkLeftOut(LogReader log) {
    if (log.consumed() == LogEntry.NO_CONSUMER) {
      throw refusal(
          log,
          "journals stream '%s', which the pipeline lacks, so the stream would have a gap. Journal it again, or delete it with Pipeline.dropStep(\"%1$s\").");
    }
  }

  /**
   * Checks a log that the pipeline has.
   *
   * @param wasInUse whether the job had it when it last ran
   */
  public static void checkKept(LogReader log, LogSpec spec, boolean wasInUse) {
    LogEntry last = log.last().map(LogReader.StoredEntry::entry).orElse(null);
    if (last == null) {
      return;
    }
    boolean isJournaled = spec.kind() == LogSpec.Kind.JOURNALED;
    if (isJournaled != (last.consumed() == LogEntry.NO_CONSUMER)
        || last.config().filter(config -> config.kind() != spec.kind()).isPresent()) {
      throw refusal(
          log,
          "has a stream '%s' that is not of the kind '"
              + spec.kind().name().toLowerCase(Locale.ROOT)
              + "'. Give the new one another name.");
    }
    if (isJournaled && !wasInUse) {
      throw refusal(
          log,
          "has run without journaling stream '%s', so that would have a gap. Give the stream another name, or first start without it, and with Pipeline.dropStep(\"%1$s\").");
    }
    if (spec.retention().isEmpty() && last.config().isEmpty() && showsRetention(log)) {
      throw refusal(
          log,
          "retains records of inbox '%s', and has not stored for how long. Give the inbox its retention once, or Duration.ZERO to let them go.");
    }
  }

  /** For a build that joins a running job, whose other nodes go on sending what they have sent. */
  public static void checkReadable(LogReader log, LogSpec spec) {
    Optional<Schema> stored = log.last().map(last -> Schema.CODEC.fromBytes(last.entry().schema()));
    try {
      stored.ifPresent(schema -> Evolution.reader(schema, spec.codec()));
    } catch (CodecException e) {
      throw new ApusException(
          "%s holds %s, which this build cannot read as %s. %s Or give the stream another name."
              .formatted(log, stored.orElseThrow(), spec.codec().schema(), e.getMessage()),
          e);
    }
  }

  /** Without a retention, the entry that first shows an older record as consumed also drops it. */
  private static boolean showsRetention(LogReader log) {
    return log.oldest()
        .flatMap(oldest -> log.first(entry -> entry.endIndex() > oldest.entry().firstIndex()))
        .map(LogReader.StoredEntry::entry)
        .flatMap(
            kept ->
                log.first(entry -> entry.consumed() >= kept.endIndex())
                    .filter(consuming -> consuming.entry().time() > kept.time()))
        .isPresent();
  }

  private static ApusException refusal(LogReader log, String problem) {
    return new ApusException("Job '" + log.job + "' " + problem.formatted(log.name));
  }
}
