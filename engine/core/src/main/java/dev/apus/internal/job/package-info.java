/**
 * A job as a whole, with no actors: its manifest, its coordination, and its changes of generation.
 */
@NullMarked
package dev.apus.internal.job;

import org.jspecify.annotations.NullMarked;
