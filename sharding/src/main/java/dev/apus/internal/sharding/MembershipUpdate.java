package dev.apus.internal.sharding;

import java.util.Map;

/**
 * What one node tells another of its registrations.
 *
 * @param serial rises whenever the registrations change
 * @param heard the latest of the recipient's serials that the sender has. It counts only in an
 *     answer
 * @param asks whether the sender wants an answer
 */
public record MembershipUpdate(
    Member from, long serial, long heard, boolean asks, Map<String, Registration> registrations) {}
