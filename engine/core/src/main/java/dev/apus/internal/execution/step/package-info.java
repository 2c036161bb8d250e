/** Running users' code: calls that can be undone, fused steps, and routing into batches. */
@NullMarked
package dev.apus.internal.execution.step;

import org.jspecify.annotations.NullMarked;
