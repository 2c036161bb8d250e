package dev.apus.pekko;

import org.apache.pekko.persistence.query.javadsl.CurrentEventsByPersistenceIdQuery;
import org.apache.pekko.persistence.query.javadsl.CurrentPersistenceIdsQuery;
import org.apache.pekko.persistence.query.javadsl.EventsByPersistenceIdQuery;

/**
 * A job's journaled streams and retained inboxes, for Pekko Persistence Query. Get it from {@code
 * Engine.readJournal}.
 *
 * <p>A persistence id is {@code JOB/STREAM}, and its events are the stream's records, numbered from
 * 1. They are decoded by the job's codec, so the job must have been started in this engine. A query
 * from sequence number 0 begins at the first record that is retained; one from a record that is no
 * longer retained fails.
 */
public interface ApusReadJournal
    extends CurrentPersistenceIdsQuery,
        CurrentEventsByPersistenceIdQuery,
        EventsByPersistenceIdQuery {}
