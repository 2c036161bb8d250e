package dev.apus.internal.execution.state;

/** An entry of a state that has a time to live, with the time at which it was last refreshed. */
public record Timestamped(long time, Object value) {}
