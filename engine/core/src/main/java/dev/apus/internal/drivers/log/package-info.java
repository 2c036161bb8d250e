/** Inboxes and subscriptions on the application's threads. */
@NullMarked
package dev.apus.internal.drivers.log;

import org.jspecify.annotations.NullMarked;
