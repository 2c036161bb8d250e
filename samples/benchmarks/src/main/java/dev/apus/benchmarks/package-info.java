/**
 * Runs the cases on each engine in turn, every run in a JVM of its own, and reports the figures.
 */
@NullMarked
package dev.apus.benchmarks;

import org.jspecify.annotations.NullMarked;
