/** State as a step declares and uses it: slots in cells, behind handles that can be undone. */
@NullMarked
package dev.apus.internal.state;

import org.jspecify.annotations.NullMarked;
