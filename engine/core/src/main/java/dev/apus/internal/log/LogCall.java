package dev.apus.internal.log;

import java.util.List;

/**
 * What a node tells the host of a log, again and again.
 *
 * @param group the number of the node's latest group of appends
 * @param appends that group, or nothing if the host seems to have it
 */
public record LogCall(
    String caller,
    long group,
    List<Append> appends,
    long consumed,
    long read,
    boolean relaxed,
    boolean wantsTurn) {}
