/** Inboxes, subscriptions and journaled streams: a log's server, its clients and its readers. */
@NullMarked
package dev.apus.internal.protocol.log;

import org.jspecify.annotations.NullMarked;
