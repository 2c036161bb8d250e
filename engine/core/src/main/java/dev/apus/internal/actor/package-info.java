/** The thin actors that carry the protocol's effects out. */
@NullMarked
package dev.apus.internal.actor;

import org.jspecify.annotations.NullMarked;
