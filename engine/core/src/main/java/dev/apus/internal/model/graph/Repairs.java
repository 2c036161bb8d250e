package dev.apus.internal.model.graph;

import java.util.List;
import java.util.Map;

/**
 * What a pipeline asks to be done to its stored state.
 *
 * @param mirrors by the names of their sinks, to rebuild them after a restore
 * @param storedLogNames for each log that has been renamed, the name that its ledger keeps. The
 *     engine finds these in the manifest
 */
public record Repairs(
    Renames renames,
    List<InitialState> initialStates,
    Map<String, MirroredTable> mirrors,
    Map<String, String> storedLogNames) {}
