/** The jobs on Apus, through its public API and at its default settings. */
@NullMarked
package dev.apus.benchmarks.apus;

import org.jspecify.annotations.NullMarked;
