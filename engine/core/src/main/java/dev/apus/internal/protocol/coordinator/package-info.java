/** Starting, restarting and draining a job's subtasks. */
@NullMarked
package dev.apus.internal.protocol.coordinator;

import org.jspecify.annotations.NullMarked;
