/** The protocol classes run with no actors, under a simulated clock, network and disk. */
@NullMarked
package dev.apus.internal.simulation;

import org.jspecify.annotations.NullMarked;
