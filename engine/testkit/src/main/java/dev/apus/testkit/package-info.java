/**
 * Tests pipelines with no actor system, disk or real time. {@link dev.apus.testkit.PipelineDriver}
 * runs one step by step, and {@link dev.apus.testkit.FaultCheck} runs one under faults.
 */
@NullMarked
package dev.apus.testkit;

import org.jspecify.annotations.NullMarked;
