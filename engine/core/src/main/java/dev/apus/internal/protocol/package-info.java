/**
 * State machines: time and messages go in, and effects come out. It has no clock, thread or actor.
 */
@NullMarked
package dev.apus.internal.protocol;

import org.jspecify.annotations.NullMarked;
