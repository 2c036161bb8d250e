/** Asynchronous calls from a Transform. They wait in real time, on their subtask's thread. */
@NullMarked
package dev.apus.internal.async;

import org.jspecify.annotations.NullMarked;
