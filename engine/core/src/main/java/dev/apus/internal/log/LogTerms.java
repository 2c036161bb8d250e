package dev.apus.internal.log;

/** What a log remembers of its {@link LogSpec}, for a start that leaves that out. */
record LogTerms(LogSpec.Kind kind, long retentionMillis) {}
