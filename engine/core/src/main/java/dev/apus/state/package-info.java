/** Keyed and operator state. Declare it with {@link dev.apus.state.States}. */
@NullMarked
package dev.apus.state;

import org.jspecify.annotations.NullMarked;
