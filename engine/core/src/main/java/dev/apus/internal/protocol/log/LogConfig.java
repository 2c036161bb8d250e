package dev.apus.internal.protocol.log;

import dev.apus.internal.model.log.LogSpec;

/** What a log remembers of its {@link LogSpec}, for a start that leaves that out. */
record LogConfig(LogSpec.Kind kind, long retentionMillis) {}
