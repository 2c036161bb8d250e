package dev.apus.internal.protocol.log;

import java.util.Map;
import java.util.Optional;

/**
 * What a log's server tells one client.
 *
 * @param endIndex how many records are durable
 * @param storedConsumed as much of {@code consumed} as is durable
 * @param receivedGroup the client's latest group that the server has
 * @param refusals why appends of the written group were refused, by their places in it
 * @param subscriber the client whose subscriber is served
 * @param isHeld whether the consumer stands before a record of a later build
 */
public record LogResponse(
    long identity,
    long endIndex,
    long consumed,
    long storedConsumed,
    long receivedGroup,
    long writtenGroup,
    Map<Integer, String> refusals,
    Optional<String> subscriber,
    boolean isHeld) {}
