/** Pipelines, and the engine that runs them. Start at {@link dev.apus.Pipeline}. */
@NullMarked
package dev.apus;

import org.jspecify.annotations.NullMarked;
