/** Asynchronous calls from a Transform. */
@NullMarked
package dev.apus.internal.execution.async;

import org.jspecify.annotations.NullMarked;
