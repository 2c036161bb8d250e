/** Adds the steps of a plan to a pipeline. */
@NullMarked
package dev.apus.internal.sql.assembly;

import org.jspecify.annotations.NullMarked;
