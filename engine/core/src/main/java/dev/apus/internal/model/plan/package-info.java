/** A graph laid out for running: fused into stages, split into subtasks, joined by lanes. */
@NullMarked
package dev.apus.internal.model.plan;

import org.jspecify.annotations.NullMarked;
