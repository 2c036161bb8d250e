package dev.apus.pekko;

import static java.util.Objects.requireNonNull;

import dev.apus.ApusException;
import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import dev.apus.connector.SourceOutput;
import dev.apus.connector.SourceReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.persistence.query.EventEnvelope;
import org.apache.pekko.persistence.query.javadsl.CurrentEventsByPersistenceIdQuery;
import org.jspecify.annotations.Nullable;

/** See {@link EntityEvents}. */
final class EntitySource<T> implements Source<T, Long> {
  private static final int PAGE_EVENTS = 1024;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final ActorSystem<?> system;
  private final CurrentEventsByPersistenceIdQuery events;
  private final Supplier<org.apache.pekko.stream.javadsl.Source<String, ?>> entities;
  private final Codec<T> codec;
  private final Function<EventEnvelope, T> convert;
  private final boolean needsFirst;

  EntitySource(
      ActorSystem<?> system,
      CurrentEventsByPersistenceIdQuery events,
      Supplier<org.apache.pekko.stream.javadsl.Source<String, ?>> entities,
      Codec<T> codec,
      Function<EventEnvelope, T> convert,
      boolean needsFirst) {
    this.system = system;
    this.events = events;
    this.entities = entities;
    this.codec = codec;
    this.convert = convert;
    this.needsFirst = needsFirst;
  }

  @Override
  public Codec<T> codec() {
    return codec;
  }

  @Override
  public Codec<Long> positionCodec() {
    return Codec.LONG;
  }

  @Override
  public boolean isBounded() {
    return false;
  }

  @Override
  public Duration pollInterval() {
    return Duration.ofMillis(200);
  }

  @Override
  public List<String> partitions() throws Exception {
    return all(entities.get());
  }

  @Override
  public SourceReader<T, Long> open(String entity, @Nullable Long position) {
    return new EntityReader(entity, position == null ? 0 : position);
  }

  private <E> List<E> all(org.apache.pekko.stream.javadsl.Source<E, ?> query) throws Exception {
    return query
        .completionTimeout(PATIENCE)
        .runWith(org.apache.pekko.stream.javadsl.Sink.<E>seq(), system)
        .toCompletableFuture()
        .get();
  }

  private final class EntityReader implements SourceReader<T, Long> {
    private final String entity;
    private final Deque<EventEnvelope> page = new ArrayDeque<>();
    private long last;

    EntityReader(String entity, long last) {
      this.entity = entity;
      this.last = last;
    }

    @Override
    public Status read(SourceOutput<T> out) throws Exception {
      if (page.isEmpty()) {
        page.addAll(
            all(
                events
                    .currentEventsByPersistenceId(entity, last + 1, Long.MAX_VALUE)
                    .take(PAGE_EVENTS)));
      }
      Status status = page.isEmpty() ? Status.CAUGHT_UP : Status.MORE;
      while (!page.isEmpty() && out.wantsMore()) {
        take(page.removeFirst(), out);
      }
      return status;
    }

    @Override
    public Long position() {
      return last;
    }

    private void take(EventEnvelope event, SourceOutput<T> out) {
      if ((last > 0 || needsFirst) && event.sequenceNr() != last + 1) {
        String advice =
            last == 0
                ? "To do without them, use EntityEvents.ofRemaining"
                : "Keep events for longer, and start the job anew";
        throw new ApusException(
            "Events %d to %d of entity %s were deleted before the job had read them. %s."
                .formatted(last + 1, event.sequenceNr() - 1, entity, advice));
      }
      last = event.sequenceNr();
      T record;
      try {
        record = requireNonNull(convert.apply(event), "The event became null");
      } catch (RuntimeException e) {
        out.reject(last, e.toString(), event.event().getClass().getName());
        return;
      }
      out.emit(record, last);
    }
  }
}
