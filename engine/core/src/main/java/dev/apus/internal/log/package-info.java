/** Streams that the journal keeps: inboxes, subscriptions and journaled streams. */
@NullMarked
package dev.apus.internal.log;

import org.jspecify.annotations.NullMarked;
