/** The kinds of subtask: what each commits, sends and acknowledges. */
@NullMarked
package dev.apus.internal.protocol.subtask;

import org.jspecify.annotations.NullMarked;
