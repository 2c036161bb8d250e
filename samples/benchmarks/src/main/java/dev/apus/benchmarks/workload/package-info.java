/** The input and the check of the results, which all engines share. */
@NullMarked
package dev.apus.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
