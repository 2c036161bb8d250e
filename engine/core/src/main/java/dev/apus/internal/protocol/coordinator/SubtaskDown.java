package dev.apus.internal.protocol.coordinator;

import dev.apus.internal.execution.failure.FailureReport;
import dev.apus.internal.sharding.Address;
import java.util.Optional;

/**
 * Says that no subtask is running at an address.
 *
 * @param nonce is new each time that one stops
 */
public record SubtaskDown(Address of, long nonce, Optional<FailureReport> failure) {}
