package dev.apus;

import java.util.List;
import java.util.Optional;

/**
 * One page of a scan. It may be short of its limit, but only the last can be empty.
 *
 * @param next the token for the next page, absent after the last. It is safe in a URL, and stays
 *     valid when the job is restarted or rescaled
 */
public record StatePage<K, R>(List<KeyValue<K, R>> entries, Optional<String> next) {}
