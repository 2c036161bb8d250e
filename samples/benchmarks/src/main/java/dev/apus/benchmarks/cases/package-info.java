/** What is measured: one class for each kind of case. */
@NullMarked
package dev.apus.benchmarks.cases;

import org.jspecify.annotations.NullMarked;
