/** Windows and joins, as plain code on keyed state and timers. */
@NullMarked
package dev.apus.internal.model.window;

import org.jspecify.annotations.NullMarked;
