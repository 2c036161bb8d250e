/** The handlers of maps, filters and flat maps. */
@NullMarked
package dev.apus.internal.model.handler;

import org.jspecify.annotations.NullMarked;
