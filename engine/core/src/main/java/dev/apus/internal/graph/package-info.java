/** A pipeline as data: its steps, what their code registers, and the rules they must keep. */
@NullMarked
package dev.apus.internal.graph;

import org.jspecify.annotations.NullMarked;
