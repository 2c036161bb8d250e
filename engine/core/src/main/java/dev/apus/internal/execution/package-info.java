/** What one subtask does with records and state. It has no clock, thread or actor. */
@NullMarked
package dev.apus.internal.execution;

import org.jspecify.annotations.NullMarked;
