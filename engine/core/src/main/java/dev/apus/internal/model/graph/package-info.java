/** A checked pipeline: its steps, their inputs and outputs, and what their code registers. */
@NullMarked
package dev.apus.internal.model.graph;

import org.jspecify.annotations.NullMarked;
