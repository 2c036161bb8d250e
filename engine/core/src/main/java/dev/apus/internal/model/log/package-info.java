/** Inboxes, subscriptions and journaled streams, as a pipeline declares them. */
@NullMarked
package dev.apus.internal.model.log;

import org.jspecify.annotations.NullMarked;
