/** State as a step uses it: slots in cells, behind handles whose writes can be undone. */
@NullMarked
package dev.apus.internal.execution.state;

import org.jspecify.annotations.NullMarked;
