/** The states that a step registers, and the handles that windows use. */
@NullMarked
package dev.apus.internal.model.state;

import org.jspecify.annotations.NullMarked;
