package dev.apus.pekko;

import dev.apus.codec.Codec;
import dev.apus.connector.Source;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.persistence.query.EventEnvelope;
import org.apache.pekko.persistence.query.javadsl.CurrentEventsByPersistenceIdQuery;

/**
 * The events of an application's own event-sourced entities as a source, through Pekko Persistence
 * Query. Each entity is a partition, and an offset is a sequence number, so it needs no tags. Every
 * entity is polled, which suits thousands of them rather than millions.
 *
 * <p>Events must stay in their journal until the job has processed them; a gap stops the job, as
 * does an entity whose first events are gone.
 */
public final class EntityEvents {
  private EntityEvents() {}

  /**
   * Follows some entities.
   *
   * @param entities gives their persistence ids as they are now, as {@code currentPersistenceIds}
   *     does
   * @param convert makes a record of each event, deterministically; one for which it throws is
   *     rejected
   */
  public static <T> Source<T, ?> of(
      ActorSystem<?> system,
      CurrentEventsByPersistenceIdQuery readJournal,
      Supplier<org.apache.pekko.stream.javadsl.Source<String, ?>> entities,
      Codec<T> codec,
      Function<EventEnvelope, T> convert) {
    return new EntitySource<>(
        system, readJournal, entities, codec, convert, /* needsFirst= */ true);
  }

  /**
   * As {@link #of}, for entities that delete old events: each is read from the first event that it
   * has when the job first finds one. A later gap still stops the job.
   */
  public static <T> Source<T, ?> ofRemaining(
      ActorSystem<?> system,
      CurrentEventsByPersistenceIdQuery readJournal,
      Supplier<org.apache.pekko.stream.javadsl.Source<String, ?>> entities,
      Codec<T> codec,
      Function<EventEnvelope, T> convert) {
    return new EntitySource<>(
        system, readJournal, entities, codec, convert, /* needsFirst= */ false);
  }
}
