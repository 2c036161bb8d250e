/** One process's engine: its actor system, and the handles of its jobs. */
@NullMarked
package dev.apus.internal.node;

import org.jspecify.annotations.NullMarked;
