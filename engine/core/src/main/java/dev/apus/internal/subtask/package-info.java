/**
 * The protocol of the kinds of subtask, with no actors, clock or disk: time and messages go in, and
 * effects come out through a host.
 */
@NullMarked
package dev.apus.internal.subtask;

import org.jspecify.annotations.NullMarked;
