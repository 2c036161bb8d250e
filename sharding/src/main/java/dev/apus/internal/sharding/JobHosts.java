package dev.apus.internal.sharding;

import java.util.List;
import java.util.Map;

/**
 * The nodes that may run a job.
 *
 * @param nodes the oldest first
 * @param subtasks how many each computation has; empty until the job runs as its pipeline asks
 */
public record JobHosts(List<String> nodes, Map<String, Integer> subtasks) {}
