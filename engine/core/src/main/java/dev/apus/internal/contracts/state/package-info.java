/** What the engine knows of a declared state. */
@NullMarked
package dev.apus.internal.contracts.state;

import org.jspecify.annotations.NullMarked;
