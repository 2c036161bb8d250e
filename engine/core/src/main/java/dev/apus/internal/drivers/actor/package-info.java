/** The actors that carry the protocol's effects out, and their messages between nodes. */
@NullMarked
package dev.apus.internal.drivers.actor;

import org.jspecify.annotations.NullMarked;
