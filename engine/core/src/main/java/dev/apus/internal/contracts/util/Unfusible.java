package dev.apus.internal.contracts.util;

/**
 * A sink that may wait for the application. That may in turn be waiting for a query of the step
 * that feeds the sink, so the two must not share a thread.
 */
public interface Unfusible {}
