/** A pipeline as data, and its plan. It has no subtasks. */
@NullMarked
package dev.apus.internal.model;

import org.jspecify.annotations.NullMarked;
