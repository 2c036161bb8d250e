package dev.apus.internal.protocol.log;

import java.util.List;

/**
 * What a node's {@link LogClient} tells the log's server. It is repeated, and may be lost.
 *
 * @param group the number of the client's latest group of appends
 * @param appends that group, or nothing if the server seems to have it
 * @param read how far the consumer has come, which makes room in the backlog
 * @param isClosing whether the client waits for {@code consumed} to be stored
 */
public record LogRequest(
    String client,
    long group,
    List<LogAppend> appends,
    long consumed,
    long read,
    boolean liftsBacklog,
    boolean hasSubscriber,
    boolean isClosing) {}
