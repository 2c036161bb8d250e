package dev.apus.internal.protocol.log;

import java.util.List;
import java.util.Optional;

/**
 * What a node's {@link LogClient} tells the log's server. It is repeated, and may be lost.
 *
 * @param group the number of the client's latest group of appends
 * @param appends that group, or nothing if the server seems to have it
 * @param origin that of the appends, if there are any
 * @param read how far the consumer has come, which makes room in the backlog
 * @param heldAt the last record of a later build at which the consumer has stopped, or -1
 * @param isClosing whether the client waits for {@code consumed} to be stored
 */
public record LogRequest(
    String client,
    long group,
    List<LogAppend> appends,
    Optional<RecordOrigin> origin,
    long consumed,
    long read,
    long heldAt,
    boolean liftsBacklog,
    boolean hasSubscriber,
    boolean isClosing) {}
