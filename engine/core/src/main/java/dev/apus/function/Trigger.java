package dev.apus.function;

/** A dependency other than one named input. */
record Trigger(String name) implements Dependency {}
