package dev.apus.internal.log;

import java.util.Map;
import java.util.Optional;

/**
 * What the host of a log tells one node.
 *
 * @param writes changes whenever there may be more to read
 * @param taken the node's latest group that the host has, and {@code done} that it has written
 * @param refusals for the group that is done, why appends were refused, by their places in it
 * @param failure why the log cannot be written at all
 */
public record LogStanding(
    long identity,
    long writes,
    long consumed,
    long taken,
    long done,
    Map<Integer, String> refusals,
    boolean hasTurn,
    Optional<String> failure) {}
