/** How a journal fails, and the wording of that. */
@NullMarked
package dev.apus.internal.persistence.failure;

import org.jspecify.annotations.NullMarked;
