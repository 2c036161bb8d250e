package dev.apus.internal.protocol.log;

import static java.util.Objects.requireNonNull;

import dev.apus.Replay;
import dev.apus.codec.Codec;
import dev.apus.connector.SourceReader;
import dev.apus.internal.model.log.LogPosition;
import dev.apus.internal.persistence.Journal;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A log as the source of another job. It has the partitions that the log's records came from, so
 * their watermarks, and with them which records are late, come out as they first did.
 */
public final class ReplaySource<T> implements Replay<T, LogPosition> {
  private final LogReader log;
  private final Codec<T> codec;
  private final @Nullable Instant since;
  private final boolean following;

  // Guarded by this.
  /** For each partition, the first and last sequence numbers of its stretches of the ledger. */
  private final Map<String, NavigableMap<Long, Long>> stretches = new TreeMap<>();

  /** The index after the last record of each partition that the log has ever had. */
  private final Map<String, Long> ends = new TreeMap<>();

  private @Nullable LogPosition start;
  private long lastAtStart;
  private long indexedTo;
  private long prunedTo;
  private @Nullable String lastPartition;

  public ReplaySource(LogReader log, Codec<T> codec, @Nullable Instant since, boolean following) {
    this.log = log;
    this.codec = codec;
    this.since = since;
    this.following = following;
  }

  @Override
  public ReplaySource<T> since(Instant time) {
    return new ReplaySource<>(log, codec, time, following);
  }

  @Override
  public ReplaySource<T> following() {
    return new ReplaySource<>(log, codec, since, true);
  }

  @Override
  public Codec<T> codec() {
    return codec;
  }

  @Override
  public Codec<LogPosition> positionCodec() {
    return LogPosition.CODEC;
  }

  @Override
  public boolean isBounded() {
    return !following;
  }

  @Override
  public void check() {
    if (!startIsRetained()) {

      throw log.notRetained(since == null ? "its first records" : "all that came after " + since);
    }
    LogCursor.Item sample = LogCursor.fromFirstRetained(log).next();
    if (sample != null) {
      new LogRecordDecoder<>(log, codec).read(sample);
    }
  }

  @Override
  public synchronized List<String> partitions() {
    index();
    return List.copyOf(ends.keySet());
  }

  @Override
  public synchronized SourceReader<T, LogPosition> open(
      String partition, @Nullable LogPosition position) {
    index();
    LogPosition first = requireNonNull(start);
    if (position != null && !log.continues(position)) {
      throw log.replaced();
    }
    // With its start gone, a partition that was never read must have lost nothing at all.
    LogPosition unread =
        startIsRetained() ? first : new LogPosition(first.identity(), first.sequence(), 0);
    return new CursorReader<>(
        new LogCursor(log, position == null ? unread : position, routeOf(partition)),
        new LogRecordDecoder<>(log, codec),
        following,
        item -> true,
        index -> {});
  }

  private boolean startIsRetained() {
    return (since == null ? 0 : Math.max(0, since.toEpochMilli()))
        >= log.last().map(last -> last.entry().retainedFrom()).orElse(0L);
  }

  private LogCursor.Route routeOf(String partition) {
    return new LogCursor.Route() {
      @Override
      public Journal.Range next(long from) {
        return stretchOf(partition, from);
      }

      @Override
      public long endIndex() {
        synchronized (ReplaySource.this) {
          return ends.getOrDefault(partition, 0L);
        }
      }
    };
  }

  private synchronized Journal.Range stretchOf(String partition, long from) {
    index();
    NavigableMap<Long, Long> own =
        stretches.getOrDefault(partition, Collections.emptyNavigableMap());
    Map.Entry<Long, Long> found = own.floorEntry(from);
    found = found != null && found.getValue() >= from ? found : own.higherEntry(from);
    return found == null
        ? new Journal.Range(1, 0)
        : new Journal.Range(Math.max(from, found.getKey()), found.getValue());
  }

  /** A bounded source does this once, so it ends where the log did then. */
  private void index() {
    if (start != null && !following) {
      return;
    }
    if (start == null) {
      begin();
    }
    long last = following && start != null ? log.range().last() : lastAtStart;
    while (indexedTo < last) {
      List<LogReader.StoredEntry> page = log.page(indexedTo + 1, last);
      boolean hasGap = page.isEmpty() || page.get(0).sequence() > indexedTo + 1;
      boolean isOvertaken = hasGap && log.range().first() > indexedTo + 1;
      page.stream().filter(stored -> stored.entry().count() > 0).forEach(this::add);
      indexedTo = page.isEmpty() ? last : page.get(page.size() - 1).sequence();
      if (isOvertaken) {
        // A partition's loss shows in its end, or else in its next entry, however late that is.
        log.oldest().ifPresent(oldest -> learnEnds(oldest.entry().firstIndex()));
        last = log.range().last();
      }
    }
    long kept = log.range().first();
    if (kept > prunedTo) {
      prunedTo = kept;
      stretches
          .values()
          .forEach(
              own -> {
                while (own.size() > 1 && own.firstEntry().getValue() < kept) {
                  own.pollFirstEntry();
                }
              });
    }
  }

  private void begin() {
    Optional<LogReader.StoredEntry> last = log.last();
    Optional<LogReader.StoredEntry> first =
        log.first(entry -> since == null || entry.time() >= since.toEpochMilli());
    if (last.isEmpty() || (first.isEmpty() && following)) {
      return;
    }
    LogEntry newest = last.get().entry();
    long next = last.get().sequence() + 1;
    start =
        first
            .map(
                stored ->
                    new LogPosition(
                        stored.entry().identity(), stored.sequence(), stored.entry().firstIndex()))
            .orElse(new LogPosition(newest.identity(), next, newest.endIndex()));
    indexedTo = start.sequence() - 1;
    learnEnds(start.index());
    lastAtStart = first.isPresent() ? log.range().last() : indexedTo;
  }

  /** Takes in the partitions whose records all lie before an index, and so will not be met. */
  private void learnEnds(long before) {
    log.lastSummarized()
        .entry()
        .summary()
        .ifPresent(
            summary ->
                summary
                    .ends()
                    .forEach(
                        (partition, end) -> {
                          if (end <= before) {
                            ends.merge(partition, end, Math::max);
                          }
                        }));
  }

  private void add(LogReader.StoredEntry stored) {
    String partition = stored.entry().partition();
    NavigableMap<Long, Long> own = stretches.computeIfAbsent(partition, unused -> new TreeMap<>());
    own.put(partition.equals(lastPartition) ? own.lastKey() : stored.sequence(), stored.sequence());
    lastPartition = partition;
    ends.merge(partition, stored.entry().endIndex(), Math::max);
  }
}
