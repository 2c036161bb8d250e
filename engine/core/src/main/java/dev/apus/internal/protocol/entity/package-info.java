/** The entities of keys, and how a subtask hands them their runs. */
@NullMarked
package dev.apus.internal.protocol.entity;

import org.jspecify.annotations.NullMarked;
