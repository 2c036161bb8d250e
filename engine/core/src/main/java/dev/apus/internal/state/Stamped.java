package dev.apus.internal.state;

/** An entry of a state that has a time to live, with the time at which it was last refreshed. */
public record Stamped(long time, Object value) {}
