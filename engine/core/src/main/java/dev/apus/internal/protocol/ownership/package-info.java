/** Who may run a coordinator, a log or a subtask, and how that is confirmed and given up. */
@NullMarked
package dev.apus.internal.protocol.ownership;

import org.jspecify.annotations.NullMarked;
